// What chapter 5's exercises define. Leave this file as it is: the tests rely on it.
#pragma once

#include "optim/optimizer.hpp"
#include "tutorials/common/exercise.hpp"

using heed::Index;
using heed::Tensor;

// adamax.cpp. Optimizer::step() calls update() for each block, which is a run of one parameter's elements.
struct Adamax : heed::Optimizer {
    Adamax(const std::vector<heed::NamedTensor>& parameters, double rate)
        : Optimizer(parameters, rate, {"mean", "peak"}) {}

    void update(const heed::ParameterBlock& block) const override;

    double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;
};

// speed_limit.cpp
double predicted_limit(double curvature, double beta);
double measured_limit(const std::function<bool(double rate)>& diverges);
