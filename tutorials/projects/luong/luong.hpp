// Two multiplicative energies (Luong, Pham and Manning 2015, where they are called "dot" and "general").
#pragma once

#include <cmath>

#include "heed.hpp"

namespace heed::projects {

// e_ij = s_{i-1} . (forward h_j + backward h_j). Adding the halves makes an annotation as long as the state.
class DotAttention : public Attention {
public:
    DotAttention(const Scope& scope, const AttentionSizes&) : Attention(scope) {}

    Tensor keys(const Tensor& annotations) const override {
        const std::vector<Tensor> halves = chunk(annotations, 2);
        return halves[0] + halves[1];
    }

    Attended attend(const Tensor& state, const Memory& memory, const State&) const override {
        return weigh(sum(state * memory.keys, /*axis=*/-1), memory);  // [batch, n] * [source, batch, n]
    }
};

// The same over sqrt(n), which is how a sum of n unrelated terms grows.
class ScaledDotAttention : public DotAttention {
public:
    using DotAttention::DotAttention;

    Tensor keys(const Tensor& annotations) const override {
        const Tensor summed = DotAttention::keys(annotations);
        return summed / std::sqrt(summed.size(-1));
    }
};

// e_ij = s_{i-1} . (W h_j). A bias would add the same to every source word, which softmax ignores.
class BilinearAttention : public DotAttention {
public:
    BilinearAttention(const Scope& scope, const AttentionSizes& sizes)
        : DotAttention(scope, sizes), key_(scope / "key", sizes.annotation, sizes.state, {.bias = false}) {}

    Tensor keys(const Tensor& annotations) const override { return key_(annotations); }

private:
    Linear key_;
};

}  // namespace heed::projects
