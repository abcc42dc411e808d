// AdamW (Loshchilov and Hutter 2019): Adam, with weight decay kept out of the running means.
#pragma once

#include <cmath>

#include "heed.hpp"

namespace heed::projects {

class AdamW : public Optimizer {
public:
    AdamW(std::vector<NamedTensor> parameters, double rate, double decay)
        : Optimizer(std::move(parameters), rate, {"mean", "mean_square"}), decay_(decay) {}

    void update(const ParameterBlock& block) const override {
        constexpr double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;
        const Tensor &w = block.weight, &g = block.gradient, &m = block.state[0], &v = block.state[1];
        m.assign(beta1 * m + (1 - beta1) * g);
        v.assign(beta2 * v + (1 - beta2) * g * g);
        const Tensor mean = m / (1 - std::pow(beta1, steps()));
        const Tensor mean_square = v / (1 - std::pow(beta2, steps()));
        w.assign(w - rate() * (mean / (sqrt(mean_square) + epsilon) + decay_ * w));
    }

private:
    double decay_;
};

}  // namespace heed::projects
