#include "optim/optimizer.hpp"

#include <cmath>
#include <set>

#include "optim/blocks/blocks.hpp"

namespace heed {

Optimizer::Optimizer(std::vector<NamedTensor> parameters, double rate, std::vector<std::string> state_names)
    : parameters_(std::move(parameters)), state_names_(std::move(state_names)) {
    set_rate(rate);
    if (parameters_.empty()) throw Error("Optimizer: there are no parameters to optimize");
    std::set<const detail::Node*> seen;
    for (const auto& [name, tensor] : parameters_) {
        if (!tensor.node() || !tensor.node()->is_leaf) {
            throw Error("Optimizer: '{}' must be a module's parameter, or made by with_grad()", name);
        }
        if (!seen.insert(tensor.node().get()).second) {
            throw Error("Optimizer: '{}' is listed twice, so it would be stepped twice", name);
        }
        labelled_.push_back(tensor.with_grad(name));
        std::vector<Tensor>& state = state_.emplace_back(state_names_.size());
        for (Tensor& part : state) part = Tensor::zeros(tensor.shape(), tensor.dtype());
    }
}

void Optimizer::zero_grad() const {
    for (const NamedTensor& named : parameters_) named.tensor.zero_grad();
}

void Optimizer::step() {
    ++steps_;
    for (const detail::Place& place : detail::places_of(*this, needs_whole_tensors())) {
        detail::update_block(*this, place, place.in(parameters_[place.parameter].tensor.grad()));
    }
    detail::note_step(*this);
}

ParameterBlock Optimizer::block(std::size_t parameter, Index offset, const Tensor& gradient) const {
    const Tensor& whole = labelled_.at(parameter);
    ParameterBlock run{whole.part(gradient.shape(), offset).with_node(whole.node()), gradient, {}};
    run.state.reserve(state_names_.size());
    for (const Tensor& part : state_[parameter]) run.state.push_back(part.view(gradient.shape(), offset));
    return run;
}

void Optimizer::set_rate(double rate) {
    if (!(rate >= 0 && std::isfinite(rate))) {
        throw Error("Optimizer: the rate is {}; it must be finite and at least 0", rate);
    }
    rate_ = rate;
}

std::vector<NamedTensor> Optimizer::state() const {
    std::vector<NamedTensor> all;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        for (std::size_t k = 0; k < state_names_.size(); ++k) {
            all.push_back({parameters_[i].name + "." + state_names_[k], state_[i][k]});
        }
    }
    return all;
}

void Optimizer::require_fraction(std::string_view what, double value) {
    if (!(value >= 0 && value < 1))
        throw Error("{} is {}; it must be at least 0 and less than 1", what, value);
}

void Optimizer::require_positive(std::string_view what, double value) {
    if (!(value > 0 && std::isfinite(value)))
        throw Error("{} is {}; it must be finite and above 0", what, value);
}

}  // namespace heed
