// Weight averaging. Late in training the weights wander about a good point, and
// their mean often lies nearer to it than any one of them.
#pragma once

#include <vector>

#include "autograd/tensor.hpp"

namespace heed::detail {

using Weights = std::vector<NamedTensor>;

Weights copy_of(const Weights& weights);
void swap_values(const Weights& some, const Weights& others);

// Turns the mean of count - 1 sets of weights into the mean of those and `weights`.
void add_to_mean(const Weights& mean, const Weights& weights, Index count);

}  // namespace heed::detail
