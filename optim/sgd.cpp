#include "optim/sgd.hpp"

#include "optim/blocks/each_element.hpp"

namespace heed {

using Names = std::vector<std::string>;

SGD::SGD(std::vector<NamedTensor> parameters, const SGDOptions& options)
    : Optimizer(std::move(parameters), options.rate, options.momentum > 0 ? Names{"velocity"} : Names{}),
      options_(options) {
    require_fraction("SGD: momentum", options.momentum);
}

void SGD::update(const ParameterBlock& block) const {
    const double alpha = rate(), momentum = options_.momentum;
    const auto plain = [=]<typename T>(T& w, T g) { w -= T(alpha) * g; };
    const auto with_momentum = [=]<typename T>(T& w, T g, T& v) {
        v = T(momentum) * v + g;
        w -= T(alpha) * v;
    };
    if (momentum == 0) return detail::each_element(plain, block.weight, block.gradient);
    detail::each_element(with_momentum, block.weight, block.gradient, block.state[0]);
}

}  // namespace heed
