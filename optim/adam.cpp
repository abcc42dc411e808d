#include "optim/adam.hpp"

#include <cmath>

#include "optim/blocks/each_element.hpp"

namespace heed {

Adam::Adam(std::vector<NamedTensor> parameters, const AdamOptions& options)
    : Optimizer(std::move(parameters), options.rate, {"mean", "mean_square"}), options_(options) {
    require_fraction("Adam: beta1", options.beta1);
    require_fraction("Adam: beta2", options.beta2);
    require_positive("Adam: epsilon", options.epsilon);
    if (options.weight_decay != 0) require_positive("Adam: weight_decay", options.weight_decay);
}

void Adam::update(const ParameterBlock& block) const {
    const double beta1 = options_.beta1, beta2 = options_.beta2, keep = 1 - rate() * options_.weight_decay;

    // Both means start from 0, so early on they are too small, by the factors c1 and c2. Correcting the rate
    // and epsilon once is the same as dividing every m by c1 and every v by c2 (section 2 of Kingma and Ba).
    const double c1 = 1 - std::pow(beta1, steps()), c2 = 1 - std::pow(beta2, steps());
    const double alpha = rate() * std::sqrt(c2) / c1, epsilon = options_.epsilon * std::sqrt(c2);

    const auto rule = [=]<typename T>(T& w, T g, T& m, T& v) {
        m = T(beta1) * m + T(1 - beta1) * g;      // the gradient's running mean
        v = T(beta2) * v + T(1 - beta2) * g * g;  // its square's
        w = T(keep) * w - T(alpha) * m / (std::sqrt(v) + T(epsilon));
    };
    detail::each_element(rule, block.weight, block.gradient, block.state[0], block.state[1]);
}

}  // namespace heed
