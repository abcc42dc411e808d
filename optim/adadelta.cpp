#include "optim/adadelta.hpp"

#include <cmath>

#include "optim/blocks/each_element.hpp"

namespace heed {

Adadelta::Adadelta(std::vector<NamedTensor> parameters, const AdadeltaOptions& options)
    : Optimizer(std::move(parameters), options.rate, {"mean_square", "mean_square_change"}),
      options_(options) {
    require_fraction("Adadelta: rho", options.rho);
    require_positive("Adadelta: epsilon", options.epsilon);
}

void Adadelta::update(const ParameterBlock& block) const {
    const double alpha = rate(), rho = options_.rho, epsilon = options_.epsilon;
    const auto rule = [=]<typename T>(T& w, T g, T& v, T& u) {
        v = T(rho) * v + T(1 - rho) * g * g;  // the gradient's running mean square
        const T change = std::sqrt((u + T(epsilon)) / (v + T(epsilon))) * g;
        u = T(rho) * u + T(1 - rho) * change * change;  // the change's
        w -= T(alpha) * change;
    };
    detail::each_element(rule, block.weight, block.gradient, block.state[0], block.state[1]);
}

}  // namespace heed
