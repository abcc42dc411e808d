// Adam (Kingma and Ba 2015): each weight moves by its gradient's running mean, over its running size.
#pragma once

#include "optim/optimizer.hpp"

namespace heed {

struct AdamOptions {
    double rate = 1e-3;
    double beta1 = 0.9;    // how much of the gradient's running mean a step keeps
    double beta2 = 0.999;  // the same for the running mean of its square
    double epsilon = 1e-8;
    double weight_decay = 0;  // applied to the weight and not to the gradient, as in AdamW
};

// State: "mean" and "mean_square".
class Adam : public Optimizer {
public:
    explicit Adam(std::vector<NamedTensor> parameters, const AdamOptions& options = {});
    void update(const ParameterBlock& block) const override;

private:
    AdamOptions options_;
};

}  // namespace heed
