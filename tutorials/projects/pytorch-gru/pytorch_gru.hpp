// The GRU as torch.nn.GRUCell defines it, with the same parameter names and shapes.
#pragma once

#include "heed.hpp"

namespace heed::projects {

class PyTorchGRUCell : public Cell {
public:
    PyTorchGRUCell(const Scope& scope, Index inputs, Index hidden)
        : Cell(scope, inputs, hidden),
          weight_ih_(scope.parameter("weight_ih", {3 * hidden, inputs}, init::fan_in(hidden))),
          weight_hh_(scope.parameter("weight_hh", {3 * hidden, hidden}, init::orthogonal())),
          bias_ih_(scope.parameter("bias_ih", {3 * hidden}, init::fan_in(hidden))),
          bias_hh_(scope.parameter("bias_hh", {3 * hidden}, init::fan_in(hidden))) {}

    State step(const Tensor& x, const State& state) const override {
        const Tensor& h = state[0];
        const std::vector<Tensor> Wx = chunk(linear(x, weight_ih_, bias_ih_), 3);
        const std::vector<Tensor> Uh = chunk(linear(h, weight_hh_, bias_hh_), 3);  // one product for all
        const Tensor r = sigmoid(Wx[0] + Uh[0]);
        const Tensor z = sigmoid(Wx[1] + Uh[1]);
        const Tensor g = tanh(Wx[2] + r * Uh[2]);  // the reset comes after the product
        return {z * h + (1 - z) * g};              // and z keeps the old state
    }

private:
    Tensor weight_ih_, weight_hh_, bias_ih_, bias_hh_;
};

}  // namespace heed::projects
