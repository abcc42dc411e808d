// Gradient clipping (Pascanu, Mikolov and Bengio 2013): a step keeps its direction, but not a wild length.
#pragma once

#include <vector>

#include "autograd/tensor.hpp"

namespace heed {

// The length of all the parameters' gradients, taken as one vector. Frozen parameters do not count.
double gradient_norm(const std::vector<NamedTensor>& parameters);

// Scales every grad() so that gradient_norm() is at most `max_norm` (0: no limit), and returns the norm
// before. If that is not finite, nothing is scaled: skip the step.
double clip_gradient_norm(const std::vector<NamedTensor>& parameters, double max_norm);

// What clipping multiplies the gradients by.
double clipping_factor(double norm, double max_norm);

}  // namespace heed
