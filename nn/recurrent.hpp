// Cell: one step of a recurrent network, and the loops that run any cell over a sequence.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "nn/module.hpp"

namespace heed {

// What passes from one step to the next; each tensor is [batch, ...]. The first is the output, h.
// A GRU has no other; an LSTM has a second.
using State = std::vector<Tensor>;

struct UnrollOptions {
    Tensor mask{};         // [time, batch], 0 at padding, where the state is left as it is; default: none
    State initial{};       // default: zeros
    bool reverse = false;  // read from the last position to the first
};

struct [[nodiscard]] Unrolled {
    Tensor outputs;  // [time, batch, hidden], in the order of the inputs
    State last;      // after the last real input that was read
};

// For a cell of your own, write step(), and start() if its state is more than h.
class Cell : public Module {
public:
    Cell(const Scope& scope, Index inputs, Index hidden) : Module(scope), inputs_(inputs), hidden_(hidden) {}

    virtual State start(const Tensor& h) const { return {h}; }                        // h is [batch, hidden]
    [[nodiscard]] virtual State step(const Tensor& x, const State& state) const = 0;  // x is [batch, inputs]

    // `inputs` is [time, batch, inputs].
    virtual Unrolled unroll(const Tensor& inputs, const UnrollOptions& options) const;

    Index input_size() const { return inputs_; }
    Index hidden_size() const { return hidden_; }

protected:
    // Checks the arguments of unroll(), and returns the state to begin with.
    State first_state(const Tensor& inputs, const UnrollOptions& options) const;

private:
    Index inputs_, hidden_;
};

using CellFactory = std::function<std::unique_ptr<Cell>(const Scope&, Index inputs, Index hidden)>;

// make_cell<GRUCell> is a CellFactory.
template <typename SomeCell>
std::unique_ptr<Cell> make_cell(const Scope& scope, Index inputs, Index hidden) {
    return std::make_unique<SomeCell>(scope, inputs, hidden);
}

struct [[nodiscard]] BothWays {
    Tensor outputs;        // [time, batch, 2 * hidden]: the forward state, then the backward state
    Tensor forward_last;   // [batch, hidden], at the last real position
    Tensor backward_last;  // [batch, hidden], at the first
};

// Two cells read the sequence in opposite directions (section 3.2 of the paper).
class Bidirectional : public Module {
public:
    Bidirectional(const Scope& scope, Index inputs, Index hidden, const CellFactory& cell);
    BothWays operator()(const Tensor& inputs, const Tensor& mask = {}) const;

    // The same with the whole of each last state, such as an LSTM's h and c.
    struct Whole {
        Tensor outputs;
        State forward_last, backward_last;
    };
    Whole unroll(const Tensor& inputs, const Tensor& mask = {}) const;

private:
    std::unique_ptr<Cell> forward_, backward_;
};

}  // namespace heed
