// The long short-term memory (Hochreiter and Schmidhuber 1997; its forget gate is from Gers et al. 2000).
#pragma once

#include "heed.hpp"

namespace heed::projects {

// The state is {h, c}: the output, and a memory that only the gates can change.
class LSTMCell : public Cell {
public:
    LSTMCell(const Scope& scope, Index inputs, Index hidden)
        : Cell(scope, inputs, hidden),
          weight_ih_(scope.parameter("weight_ih", {4 * hidden, inputs}, init::fan_in(hidden))),
          weight_hh_(scope.parameter("weight_hh", {4 * hidden, hidden}, init::orthogonal())),
          bias_(scope.parameter("bias", {4 * hidden}, init::fan_in(hidden))) {}

    State start(const Tensor& h) const override { return {h, Tensor::zeros(h.shape(), h.dtype())}; }

    State step(const Tensor& x, const State& state) const override {
        const std::vector<Tensor> a = chunk(linear(x, weight_ih_, bias_) + linear(state[0], weight_hh_), 4);
        const Tensor i = sigmoid(a[0]);      // input: how much of the proposal to add
        const Tensor f = sigmoid(a[1] + 1);  // forget: how much of c to keep; most of it, at first
        const Tensor g = tanh(a[2]);         // the proposal
        const Tensor o = sigmoid(a[3]);      // output: how much of c to show
        const Tensor c = f * state[1] + i * g;
        return {o * tanh(c), c};
    }

private:
    Tensor weight_ih_, weight_hh_, bias_;  // each holds the rows for i, f, g and o
};

}  // namespace heed::projects
