// Stochastic gradient descent, with momentum if asked.
#pragma once

#include "optim/optimizer.hpp"

namespace heed {

struct SGDOptions {
    double rate = 0.01;
    double momentum = 0;  // how much of its velocity a step keeps
};

// State: "velocity", or none without momentum.
class SGD : public Optimizer {
public:
    explicit SGD(std::vector<NamedTensor> parameters, const SGDOptions& options = {});
    void update(const ParameterBlock& block) const override;

private:
    SGDOptions options_;
};

}  // namespace heed
