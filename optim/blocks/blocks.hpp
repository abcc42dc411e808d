// Cuts an optimizer's parameters into blocks, and has it update them.
#pragma once

#include <vector>

#include "optim/optimizer.hpp"

namespace heed::detail {

// Where a block lies. Blocks do not depend on the number of threads, so neither does any sum.
struct Place {
    std::size_t parameter;
    Index offset;
    Shape shape;

    Tensor in(const Tensor& whole) const { return whole.part(shape, offset); }
};

// Of every parameter that is not frozen: each as one block, or in pieces of block_size.
std::vector<Place> places_of(const Optimizer& optimizer, bool whole_tensors);

// Tells any graph that holds the parameters that they have changed.
void note_step(const Optimizer& optimizer);

// `gradient` is the block's own.
void update_block(const Optimizer& optimizer, const Place& place, const Tensor& gradient);

}  // namespace heed::detail
