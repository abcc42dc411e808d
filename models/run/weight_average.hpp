// Weight averaging. Late in training the weights wander about a good point, and
// their mean often lies nearer to it than any one of them.
#pragma once

#include "models/translation_model.hpp"

namespace heed::detail {

// With weights of its own, in evaluation mode.
TranslationModel copy_of(const TranslationModel& model, Form form);

// Turns the mean of count - 1 sets of weights into the mean of those and the model's.
void add_to_mean(const Module& mean, const Module& model, Index count);

}  // namespace heed::detail
