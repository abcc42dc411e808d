// The reference form: the `heed` command runs it only when given --reference.
#include "nn/attention.hpp"

namespace heed {

BahdanauAttention::BahdanauAttention(const Scope& scope, const AttentionSizes& sizes)
    : Attention(scope),
      query(scope / "query", sizes.state, sizes.alignment, {.bias = false}),
      key(scope / "key", sizes.annotation, sizes.alignment),
      energy(scope / "energy", sizes.alignment, 1, {.bias = false}) {}

// How well does each source word suit the decoder's state? e_ij = v . tanh(W_a s_{i-1} + U_a h_j + b)
Attended BahdanauAttention::attend(const Tensor& state, const Memory& memory, const State&) const {
    require_shape(in_layer("attention"), "the state", state.shape(),
                  {memory.keys.size(1), query.weight.size(1)});
    const Tensor energies = energy(tanh(query(state) + memory.keys));  // [source, batch, 1]
    return weigh(squeeze(energies, -1), memory);
}

// Equations 6 and 5: how much should the decoder look at each source word, and what does it see?
Attended weigh(const Tensor& energies, const Memory& memory) {
    require_shape("attention", "the energies' shape", energies.shape(), memory.mask.shape());
    const Tensor weights = masked_softmax(energies, memory.mask, /*axis=*/0);
    const Tensor context = sum(unsqueeze(weights, -1) * memory.annotations, /*axis=*/0);
    return {.context = context, .weights = weights};
}

Attended Attention::weigh(const Tensor& energies, const Memory& memory) const {
    if (!is_hooked()) return heed::weigh(energies, memory);
    const Tensor weights = hook(heed::weigh(energies, memory).weights, "weights");
    const Tensor context = sum(unsqueeze(weights, -1) * memory.annotations, /*axis=*/0);
    return {.context = hook(context, "context"), .weights = weights};
}

Memory Attention::prepare(const Tensor& annotations, const Tensor& mask) const {
    require_shape(in_layer("attention"), "the annotations' shape, [source, batch, features],",
                  annotations.shape(), {-1, -1, -1});
    const Shape positions{annotations.size(0), annotations.size(1)};
    if (mask.defined()) require_shape(in_layer("attention"), "the mask", mask.shape(), positions);
    return {.annotations = annotations,
            .keys = keys(annotations),
            .mask = mask.defined() ? mask : Tensor::ones(positions, DType::int32)};
}

}  // namespace heed
