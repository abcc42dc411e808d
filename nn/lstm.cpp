#include "nn/lstm.hpp"

namespace heed {
namespace {

// b_f = 1 and the other biases 0. A new cell then keeps sigmoid(1) = 73% of its memory at each step, and not
// half, so that early gradients reach further back.
Tensor open_forget_gate(const Shape& shape, Random& /*random*/) {
    const Tensor zeros = Tensor::zeros({shape[0] / 4});
    return concatenate({zeros, zeros + 1, zeros, zeros});
}

}  // namespace

LSTMCell::LSTMCell(const Scope& scope, Index inputs, Index hidden)
    : Cell(scope, inputs, hidden),
      weight_ih(scope.parameter("weight_ih", {4 * hidden, inputs}, init::fan_in(hidden))),
      weight_hh(scope.parameter("weight_hh", {4 * hidden, hidden}, init::orthogonal())),
      bias_ih(scope.parameter("bias_ih", {4 * hidden}, open_forget_gate)) {
    scope.hook_points({"", "memory"});
}

Tensor LSTMCell::gate_inputs(const Tensor& x, const State& state) const {
    if (state.size() != 2) {
        throw Error("{}: the state must be 2 tensors, h and c, not {}; start(h) makes one", in_layer("LSTM"),
                    state.size());
    }
    const Tensor &h = state[0], &c = state[1];
    require_shape(in_layer("LSTM"), "the input", x.shape(), {-1, input_size()});
    require_shape(in_layer("LSTM"), "the state h", h.shape(), {x.size(0), hidden_size()});
    require_shape(in_layer("LSTM"), "the memory c", c.shape(), h.shape());
    return linear(x, weight_ih, bias_ih) + linear(h, weight_hh);
}

State LSTMCell::step(const Tensor& x, const State& state) const {
    const std::vector<Tensor> a = chunk(gate_inputs(x, state), 4);
    const Tensor i = sigmoid(a[0]);  // input: how much of the proposal to add
    const Tensor f = sigmoid(a[1]);  // forget: how much of the memory to keep
    const Tensor g = tanh(a[2]);     // the proposal
    const Tensor o = sigmoid(a[3]);  // output: how much of the memory to show
    const Tensor c = hook(f * state[1] + i * g, "memory");
    return {hook(o * tanh(c)), c};
}

}  // namespace heed
