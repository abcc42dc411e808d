// One optimizer step from the gradients of several threads.
#pragma once

#include <vector>

#include "optim/optimizer.hpp"

namespace heed {

// Sums the shards' gradients in order, scales the sum down to a norm of at most `max_norm` (0: no limit),
// steps the optimizer and zeroes the shards for reuse: two passes over memory, block by block, on `threads`
// threads, with the same result for any number of them. Returns the norm before clipping. If that is not
// finite, the parameters and the optimizer stay as they were.
//
// Before its update, each matrix shrinks by the share rate * weight_decay, as in AdamW. Biases and gains do
// not.
double sharded_step(Optimizer& optimizer, std::vector<GradientTable>& shards, double max_norm, int threads,
                    double weight_decay = 0);

}  // namespace heed
