#include "tutorials/05-optimisers/exercises/exercises.hpp"

// The mean starts too small, as Adam's does. The peak has its full size from the first step.
void Adamax::update(const heed::ParameterBlock& block) const {
    const Tensor &mean = block.state[0], &peak = block.state[1];
    mean.assign(beta1 * mean + (1 - beta1) * block.gradient);
    peak.assign(maximum(beta2 * peak, abs(block.gradient)));
    const Tensor corrected = mean / (1 - std::pow(beta1, steps()));
    block.weight.assign(block.weight - rate() * corrected / (peak + epsilon));
}
