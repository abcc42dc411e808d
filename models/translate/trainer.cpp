#include "models/trainer.hpp"

namespace heed {

Objective translation_objective(const Translator& model, std::vector<Example> examples,
                                double label_smoothing) {
    const auto all = std::make_shared<const std::vector<Example>>(std::move(examples));
    const auto loss = [&model, all, label_smoothing](const Shard& shard) {
        const Batch batch = make_batch(*all, shard.examples);
        return model.loss(batch, label_smoothing).to(DType::float64) / batch.target_tokens;
    };
    return {.examples = std::ssize(*all),
            .loss = loss,
            .tokens = [all](const Indices& chosen) { return detail::count_target_tokens(*all, chosen); },
            .batches = [all](Index size, Random& random) { return shuffled_batches(*all, size, random); },
            .has_perplexity = true};
}

}  // namespace heed
