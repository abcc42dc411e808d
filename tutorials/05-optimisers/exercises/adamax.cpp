// Exercise 5.1: an optimiser for whole tensors. Test with ./run check 5.1
#include "tutorials/05-optimisers/exercises/exercises.hpp"

// Change block.weight and the two tensors of state, which start at zero. All have the shape of
// block.gradient. rate() is the learning rate, and steps() is 1 during the first step.
void Adamax::update(const heed::ParameterBlock& block) const {
    const Tensor &mean = block.state[0], &peak = block.state[1];
    exercise::todo("Adamax::update");
}
