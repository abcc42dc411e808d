#include "nn/stacked.hpp"

#include <numeric>

namespace heed {
namespace {

void require_layers(std::string_view stack, Index layers) {
    if (layers < 1) throw Error("{}: the number of layers is {}; it must be at least 1", stack, layers);
}

}  // namespace

StackedCell::StackedCell(const Scope& scope, Index inputs, Index hidden, const CellFactory& cell,
                         Index layers, double dropout)
    : Cell(scope, inputs, hidden), dropout_(scope, dropout) {
    require_layers("StackedCell", layers);
    for (Index k = 0; k < layers; ++k) {
        layers_.push_back(cell(scope / k, k == 0 ? inputs : hidden, hidden));
        state_sizes_.push_back(std::ssize(layers_[k]->start(Tensor::zeros({1, hidden}, dtype()))));
    }
}

State StackedCell::start(const Tensor& h) const {
    std::vector<State> states(layers_.size());
    for (std::size_t k = 0; k < layers_.size(); ++k) states[k] = layers_[k]->start(h);
    return join(states);
}

State StackedCell::step(const Tensor& x, const State& state) const {
    std::vector<State> states = split(state);
    for (std::size_t k = 0; k < layers_.size(); ++k) {
        const Tensor below = k == 0 ? x : dropout_(states[k - 1][0]);
        states[k] = layers_[k]->step(below, states[k]);
    }
    return join(states);
}

// Layer by layer, and not step by step, so that a fused cell still gets a whole sequence at once.
Unrolled StackedCell::unroll(const Tensor& inputs, const UnrollOptions& options) const {
    std::vector<State> states = split(first_state(inputs, options));
    Tensor outputs;
    for (std::size_t k = 0; k < layers_.size(); ++k) {
        const Tensor below = k == 0 ? inputs : dropout_(outputs);
        const Unrolled read = layers_[k]->unroll(
            below, {.mask = options.mask, .initial = states[k], .reverse = options.reverse});
        outputs = read.outputs;
        states[k] = read.last;
    }
    return {.outputs = outputs, .last = join(states)};
}

std::vector<State> StackedCell::split(const State& state) const {
    const Index total = std::reduce(state_sizes_.begin(), state_sizes_.end());
    if (std::ssize(state) != total) {
        throw Error("StackedCell: the state of {} layers must be {} tensors, not {}; start(h) makes one",
                    layers_.size(), total, state.size());
    }
    std::vector<State> states;
    auto end = state.end();
    for (const Index size : state_sizes_) {
        states.emplace_back(end - size, end);
        end -= size;
    }
    return states;
}

State StackedCell::join(const std::vector<State>& states) {
    State state;
    for (const State& layer : states) state.insert(state.begin(), layer.begin(), layer.end());
    return state;
}

CellFactory stacked(const CellFactory& cell, Index layers, double dropout) {
    return [=](const Scope& scope, Index inputs, Index hidden) {
        return std::make_unique<StackedCell>(scope, inputs, hidden, cell, layers, dropout);
    };
}

StackedBidirectional::StackedBidirectional(const Scope& scope, Index inputs, Index hidden,
                                           const CellFactory& cell, Index layers, double dropout)
    : Module(scope), dropout_(scope, dropout) {
    require_layers("StackedBidirectional", layers);
    for (Index k = 0; k < layers; ++k)
        layers_.emplace_back(scope / k, k == 0 ? inputs : 2 * hidden, hidden, cell);
}

BothWays StackedBidirectional::operator()(const Tensor& inputs, const Tensor& mask) const {
    const Bidirectional::Whole top = unroll(inputs, mask).back();
    return {
        .outputs = top.outputs, .forward_last = top.forward_last[0], .backward_last = top.backward_last[0]};
}

std::vector<Bidirectional::Whole> StackedBidirectional::unroll(const Tensor& inputs,
                                                               const Tensor& mask) const {
    std::vector<Bidirectional::Whole> read(layers_.size());
    for (std::size_t k = 0; k < layers_.size(); ++k) {
        const Tensor below = k == 0 ? inputs : dropout_(read[k - 1].outputs);
        read[k] = layers_[k].unroll(below, mask);
    }
    return read;
}

}  // namespace heed
