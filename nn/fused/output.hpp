// The output layer and its loss as one operation, which never holds all the scores at once.
#pragma once

#include "nn/linear.hpp"

namespace heed {

// cross_entropy(output(x), targets), summed. x is [rows, inputs] and the targets are int32 [rows].
Tensor fused_cross_entropy(const Linear& output, const Tensor& x, const Tensor& targets,
                           double label_smoothing = 0);

// An estimate of that loss from a part of the vocabulary (Jean et al. 2015): the targets, and about `samples`
// other words drawn with thread_random(). Common words should have low ids. With 0 samples, or if `output` is
// in evaluation mode, it is exact.
Tensor sampled_cross_entropy(const Linear& output, const Tensor& x, const Tensor& targets,
                             double label_smoothing, Index samples);

namespace detail {
// The same from scores [..., words] that a model has computed itself. Targets equal to `ignored` add nothing.
Tensor summed_cross_entropy(const Tensor& scores, const Tensor& targets, std::int32_t ignored,
                            double label_smoothing);
}  // namespace detail

}  // namespace heed
