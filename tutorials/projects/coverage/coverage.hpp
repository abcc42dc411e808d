// Attention that knows where it has looked (Tu et al. 2016), in the form of See, Liu and Manning (2017).
#pragma once

#include "heed.hpp"

namespace heed::projects {

// e_ij = v . tanh(W_a s_{i-1} + U_a h_j + w k_ij + b), where k_ij sums word j's weights before step i.
class CoverageAttention : public BahdanauAttention {
public:
    CoverageAttention(const Scope& scope, const AttentionSizes& sizes)
        : BahdanauAttention(scope, sizes),
          coverage_(scope / "coverage", 1, sizes.alignment, {.bias = false}) {}

    // k is carried as [batch, source], since beam search reorders the first axis.
    State start(const Memory& memory) const override {
        return {Tensor::zeros({memory.mask.size(1), memory.mask.size(0)}, dtype())};
    }

    Attended attend(const Tensor& state, const Memory& memory, const State& carried) const override {
        const Tensor& k = carried[0];
        const Tensor covered = coverage_(unsqueeze(transpose(k), -1));  // [source, batch, alignment]
        const Tensor energies = energy(tanh(query(state) + memory.keys + covered));
        Attended seen = weigh(squeeze(energies, -1), memory);
        seen.carried = {k + transpose(seen.weights)};
        return seen;
    }

private:
    Linear coverage_;  // w
};

}  // namespace heed::projects
