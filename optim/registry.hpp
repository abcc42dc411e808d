// Optimizers by name, as a command line gives them. Register your own at the start of main.
#pragma once

#include <functional>
#include <memory>

#include "optim/optimizer.hpp"

namespace heed {

using OptimizerFactory =
    std::function<std::unique_ptr<Optimizer>(std::vector<NamedTensor> parameters, double rate)>;

// adam, adadelta and sgd (with momentum 0.9) are there from the start. A name that is taken is an error.
void register_optimizer(const std::string& name, OptimizerFactory factory);
std::vector<std::string> optimizer_names();
std::unique_ptr<Optimizer> make_optimizer(const std::string& name, std::vector<NamedTensor> parameters,
                                          double rate);

}  // namespace heed
