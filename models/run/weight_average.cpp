#include "models/run/weight_average.hpp"

namespace heed::detail {

TranslationModel copy_of(const TranslationModel& model, Form form) {
    std::map<std::string, Tensor> weights;
    for (const auto& [name, tensor] : model.translator->parameters()) weights[name] = tensor.clone();
    TranslationModel copy{model.config, model.codecs,
                          make_translator(model.config, form, Scope({.stored = weights}))};
    copy.translator->eval();
    return copy;
}

void add_to_mean(const Module& mean, const Module& model, Index count) {
    const std::vector<NamedTensor> means = mean.parameters(), weights = model.parameters();
    const float share = 1.0F / count;
    for (std::size_t p = 0; p < means.size(); ++p) {
        const std::span<float> m = means[p].tensor.values<float>(), w = weights[p].tensor.values<float>();
        for (std::size_t i = 0; i < m.size(); ++i) m[i] = (1 - share) * m[i] + share * w[i];
    }
}

}  // namespace heed::detail
