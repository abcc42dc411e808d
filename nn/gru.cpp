// The reference form: the `heed` command runs it only when given --reference.
#include "nn/gru.hpp"

namespace heed {

GRUCell::GRUCell(const Scope& scope, Index inputs, Index hidden)
    : Cell(scope, inputs, hidden),
      weight_ih(scope.parameter("weight_ih", {3 * hidden, inputs}, init::fan_in(hidden))),
      weight_hh(scope.parameter("weight_hh", {3 * hidden, hidden}, init::orthogonal())),
      bias_ih(scope.parameter("bias_ih", {3 * hidden}, init::fan_in(hidden))) {
    scope.hook_points({""});
}

Tensor GRUCell::operator()(const Tensor& x, const Tensor& h) const {
    require_shape(in_layer("GRU"), "the input", x.shape(), {-1, input_size()});
    require_shape(in_layer("GRU"), "the state", h.shape(), {x.size(0), hidden_size()});
    const std::vector<Tensor> Wx =
        chunk(linear(x, weight_ih, bias_ih), 3);                    // W_r x + b_r, W_z x + b_z, W x + b
    const std::vector<Tensor> U = chunk(weight_hh, 3, /*axis=*/0);  // U_r, U_z, U

    const Tensor r = sigmoid(Wx[0] + linear(h, U[0]));   // reset: how much of h the proposal sees
    const Tensor z = sigmoid(Wx[1] + linear(h, U[1]));   // update: how much of the proposal to take
    const Tensor g = tanh(Wx[2] + linear(r * h, U[2]));  // the proposal
    return hook((1 - z) * h + z * g);                    // hook() lets a program watch or replace this value
}

}  // namespace heed
