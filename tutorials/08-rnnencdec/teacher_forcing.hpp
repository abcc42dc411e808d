// Running a translator along a known translation, and comparing two translators that way.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "models/translator.hpp"
#include "tutorials/common/chapter.hpp"
#include "tutorials/common/compare.hpp"

namespace book {

using namespace heed;

// Each step is given the true previous word, whatever the step before it predicted.
inline std::vector<Step> follow(const Translator& model, DecoderState state, const Tensor& previous) {
    std::vector<Step> steps;
    for (Index i = 0; i < previous.size(0); ++i) {
        steps.push_back(model.step(previous[i], state));
        state = steps.back().state;
    }
    return steps;
}

// -log p(y_i) for every word of the batch, and 0 at padding: [target, batch].
inline Tensor word_losses(const std::vector<Step>& steps, const Padded& target) {
    std::vector<Tensor> losses;
    for (Index i = 0; i < std::ssize(steps); ++i) {
        losses.push_back(cross_entropy(steps[i].scores, target.ids[i], {.reduction = Reduction::none}));
    }
    return where(target.mask, stack(losses), 0);
}

inline Tensor loss_per_word(const Translator& model, const Batch& batch) {
    const std::vector<Step> steps = follow(model, model.encode(batch.source), batch.previous);
    return sum(word_losses(steps, batch.target)) / batch.target_tokens;
}

// Both models must be new, and made from the same seed.
inline void compare_with_library(const Translator& ours, const Translator& library, const Batch& batch) {
    // [compare]
    const Tensor our_loss = loss_per_word(ours, batch);
    const Tensor their_loss = library.loss(batch, /*label_smoothing=*/0) / batch.target_tokens;
    our_loss.backward();
    their_loss.backward();
    double gap = largest_difference(our_loss.to_vector(), their_loss.to_vector());  // infinite for a NaN
    for (const auto& [name, theirs] : library.parameters()) {
        gap = std::max(
            gap, largest_difference(ours.parameter(name).grad().to_vector(), theirs.grad().to_vector()));
    }
    // [/compare]
    fmt::print("         parameters      loss\n");
    fmt::print("ours     {:10} {:9.6f}\n", ours.parameter_count(), our_loss.item());
    fmt::print("library  {:10} {:9.6f}\n", library.parameter_count(), their_loss.item());
    claim(gap < 1e-5, "the loss and every gradient agree to 1e-5");
}

}  // namespace book
