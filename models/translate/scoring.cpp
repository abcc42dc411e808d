#include "models/scoring.hpp"

#include <algorithm>

#include "autograd/parallel.hpp"
#include "models/search.hpp"
#include "models/trainer.hpp"

namespace heed {
namespace {

std::vector<Indices> checked_batches(const Translator& model, const std::vector<Example>& examples,
                                     Index batch_size) {
    detail::require_evaluation_mode("score", model);
    std::vector<Index> lengths;
    for (const auto& [source, target] : examples) {
        detail::require_sentence("score", source, lengths.size(), max_sentence_tokens);
        detail::require_sentence("score", target, lengths.size(), max_translation_tokens);
        lengths.push_back(std::max(std::ssize(source), std::ssize(target)));
    }
    return sorted_batches(lengths, batch_size);
}

}  // namespace

std::vector<Scored> score(const Translator& model, const std::vector<Example>& examples,
                          const ScoringOptions& options) {
    const std::vector<Indices> batches = checked_batches(model, examples, options.batch_size);
    std::vector<Scored> results(examples.size());
    parallel_for(std::ssize(batches), options.threads, [&](Index number) {
        const NoGrad no_grad;
        const Indices& chosen = batches[number];
        const Batch batch = make_batch(examples, chosen);
        const CrossEntropyOptions each{.ignore_id = padding_id, .reduction = Reduction::none};

        Tensor total = Tensor::zeros({std::ssize(chosen)}, DType::float64);
        std::vector<Tensor> weights;
        detail::teacher_force(model, batch, [&](const Step& next, const Tensor& wanted) {
            total = total - cross_entropy(next.scores, wanted, each).to(DType::float64);
            if (options.keep_attention && next.attention.defined()) weights.push_back(next.attention);
        });

        const Tensor attention = weights.empty() ? Tensor() : permute(stack(weights), {2, 0, 1});
        for (Index b = 0; b < std::ssize(chosen); ++b) {
            const auto& [source, target] = examples[chosen[b]];
            Scored& result = results[chosen[b]];
            result.log_probability = total.at({b});
            if (!attention.defined()) continue;
            const Tensor rows = slice(attention[b], 0, 0, std::ssize(target) + 1);
            result.attention = slice(rows, 1, 0, std::ssize(source) + 1).clone();
        }
    });
    return results;
}

double mean_loss(const Translator& model, const std::vector<Example>& examples,
                 const ScoringOptions& options) {
    return mean_loss(detail::scoring_objective(model, examples, options.batch_size), /*batch_size=*/1,
                     options.threads);
}

Objective detail::scoring_objective(const Translator& model, const std::vector<Example>& examples,
                                    Index batch_size) {
    Objective objective = translation_objective(model, examples, /*label_smoothing=*/0);
    objective.batches = [sorted = checked_batches(model, examples, batch_size)](Index, Random&) {
        return sorted;
    };
    return objective;
}

}  // namespace heed
