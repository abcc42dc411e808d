#include "nn/fused/lstm.hpp"

#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/lstm.hpp"

namespace heed {

State FusedLSTMCell::step(const Tensor& x, const State& state) const {
    if (is_hooked()) return LSTMCell::step(x, state);
    const Tensor a = gate_inputs(x, state);
    const Tensor& c = state[1];
    kernels::require_same_floats(in_layer("LSTM"), a, c);
    const Tensor gates = a.detach();  // nothing else needs `a`, so they can take its place
    const Tensor next = kernels::lstm_forward(gates, c);
    const Tensor both =
        record("fused LSTM", next, {a, c}, [gates, c, next](const Tensor& grad, Gradients& to) {
            to[1] += kernels::lstm_backward(gates, c, next, grad);
            to[0] += gates;
        });
    return {both[0], both[1]};
}

}  // namespace heed
