// Deep recurrent networks: each layer reads the outputs of the one below.
//
//     RNNsearch(scope, config, {.cell = stacked(make_cell<LSTMCell>, 2)})
//
// Layer k's parameters are under scope / k, counting from 0 at the bottom. Dropout acts between layers only:
// never on the input, on the top layer's output or on a state on its way to the next step.
#pragma once

#include "nn/dropout.hpp"
#include "nn/recurrent.hpp"

namespace heed {

// A cell made of cells, so it goes wherever a cell does. A state must begin with its output, so this one
// lists the layers' states from the top down: {h_1, c_1, h_0, c_0} for two LSTMs.
class StackedCell : public Cell {
public:
    StackedCell(const Scope& scope, Index inputs, Index hidden, const CellFactory& cell, Index layers,
                double dropout = 0);

    State start(const Tensor& h) const override;  // every layer starts from h
    State step(const Tensor& x, const State& state) const override;
    Unrolled unroll(const Tensor& inputs, const UnrollOptions& options = {}) const override;

    // From the whole state to one for each layer, from the bottom up, and back.
    std::vector<State> split(const State& state) const;
    static State join(const std::vector<State>& states);

private:
    std::vector<std::unique_ptr<Cell>> layers_;
    std::vector<Index> state_sizes_;  // how many tensors each layer's state has
    Dropout dropout_;
};

// Makes StackedCells, for whatever takes a CellFactory.
CellFactory stacked(const CellFactory& cell, Index layers, double dropout = 0);

// Each layer reads both directions of the one below, as in torch.nn.LSTM(num_layers, bidirectional=True).
// A Bidirectional of stacked cells differs: its two directions meet only at the top.
class StackedBidirectional : public Module {
public:
    StackedBidirectional(const Scope& scope, Index inputs, Index hidden, const CellFactory& cell,
                         Index layers, double dropout = 0);

    // What the top layer gives. `inputs` is [time, batch, inputs].
    BothWays operator()(const Tensor& inputs, const Tensor& mask = {}) const;

    // What every layer gives, from the bottom up.
    std::vector<Bidirectional::Whole> unroll(const Tensor& inputs, const Tensor& mask = {}) const;

private:
    std::vector<Bidirectional> layers_;
    Dropout dropout_;
};

}  // namespace heed
