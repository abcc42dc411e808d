#include "nn/recurrent.hpp"

namespace heed {

Unrolled Cell::unroll(const Tensor& inputs, const UnrollOptions& options) const {
    State state = first_state(inputs, options);
    const Index length = inputs.size(0), batch = inputs.size(1);
    std::vector<Tensor> outputs(length);
    for (Index i = 0; i < length; ++i) {
        const Index t = options.reverse ? length - 1 - i : i;
        State next = step(inputs[t], state);
        for (std::size_t k = 0; options.mask.defined() && k < next.size(); ++k) {
            const Tensor real = reshape(options.mask[t], with_size(Shape(next[k].rank(), 1), 0, batch));
            next[k] = where(real, next[k], state.at(k));
        }
        state = std::move(next);
        outputs[t] = state.at(0);
    }
    return {.outputs = stack(outputs), .last = state};
}

State Cell::first_state(const Tensor& inputs, const UnrollOptions& options) const {
    require_shape(in_layer("unroll"), "the input, [time, batch, features],", inputs.shape(),
                  {-1, -1, inputs_});
    const Index length = inputs.size(0), batch = inputs.size(1);
    if (length == 0)
        throw Error("{}: the input is {}; it must have at least one step", in_layer("unroll"),
                    inputs.shape());
    if (options.mask.defined())
        require_shape(in_layer("unroll"), "the mask", options.mask.shape(), {length, batch});
    require_mask("unroll", options.mask);
    if (options.initial.empty()) return start(Tensor::zeros({batch, hidden_}, inputs.dtype()));
    require_shape(in_layer("unroll"), "the initial state", options.initial[0].shape(), {batch, hidden_});
    return options.initial;
}

Bidirectional::Bidirectional(const Scope& scope, Index inputs, Index hidden, const CellFactory& cell)
    : Module(scope),
      forward_(cell(scope / "forward_gru", inputs, hidden)),
      backward_(cell(scope / "backward_gru", inputs, hidden)) {}

BothWays Bidirectional::operator()(const Tensor& inputs, const Tensor& mask) const {
    const Whole read = unroll(inputs, mask);
    return {.outputs = read.outputs,
            .forward_last = read.forward_last[0],
            .backward_last = read.backward_last[0]};
}

// The backward cell meets the padding first. The mask keeps its state at zero until the real words begin.
Bidirectional::Whole Bidirectional::unroll(const Tensor& inputs, const Tensor& mask) const {
    const Unrolled forward = forward_->unroll(inputs, {.mask = mask});
    const Unrolled backward = backward_->unroll(inputs, {.mask = mask, .reverse = true});
    return {.outputs = concatenate({forward.outputs, backward.outputs}),
            .forward_last = forward.last,
            .backward_last = backward.last};
}

}  // namespace heed
