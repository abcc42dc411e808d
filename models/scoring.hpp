// What a model makes of a given translation. The model must be in evaluation mode.
#pragma once

#include <vector>

#include "models/translator.hpp"

namespace heed {

struct Objective;

struct ScoringOptions {
    bool keep_attention = false;
    Index batch_size = 32;
    int threads = 0;  // 0: every core available
};

struct Scored {
    double log_probability = 0;  // of the target, </s> included; natural logarithm
    Tensor attention{};          // if asked for and the model has any: [target + 1, source + 1]
};

// One for each example, in order.
std::vector<Scored> score(const Translator& model, const std::vector<Example>& examples,
                          const ScoringOptions& options = {});

// Cross-entropy for each target token, without smoothing. Its exponential is the perplexity.
double mean_loss(const Translator& model, const std::vector<Example>& examples,
                 const ScoringOptions& options = {});

namespace detail {
// What mean_loss() measures: no smoothing, and batches sorted by length.
Objective scoring_objective(const Translator& model, const std::vector<Example>& examples, Index batch_size);
}  // namespace detail

}  // namespace heed
