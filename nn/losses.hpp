// Losses: how far predictions are from their targets. The one for choosing among classes,
// cross_entropy(scores, ids), is an operation of its own in autograd/ops.hpp.
#pragma once

#include "autograd/ops.hpp"

namespace heed {

// In each, the two tensors must have the same shape: broadcasting [n, 1] against [n] would quietly compare
// every prediction with every target. int32 targets are converted.

Tensor mean_squared_error(const Tensor& predictions, const Tensor& targets,
                          Reduction reduction = Reduction::mean);
Tensor mean_absolute_error(const Tensor& predictions, const Tensor& targets,
                           Reduction reduction = Reduction::mean);

// -(y log p + (1 - y) log(1 - p)), for probabilities p and targets y from 0 to 1.
Tensor binary_cross_entropy(const Tensor& probabilities, const Tensor& targets,
                            Reduction reduction = Reduction::mean);

// The same with p = sigmoid(scores). Prefer it: it stays exact where p rounds to 0 or 1.
Tensor binary_cross_entropy_with_logits(const Tensor& scores, const Tensor& targets,
                                        Reduction reduction = Reduction::mean);

// -sum_k y_k log softmax(scores)_k along the last axis, for targets that are distributions (one-hot or soft).
Tensor categorical_cross_entropy(const Tensor& scores, const Tensor& targets,
                                 Reduction reduction = Reduction::mean);

// The share of the int32 targets [...] whose class has the highest of the scores [..., classes].
double accuracy(const Tensor& scores, const Tensor& targets);

}  // namespace heed
