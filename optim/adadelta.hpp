// Adadelta (Zeiler 2012), which the paper trains with (appendix B.2). It needs no tuned rate: the size of
// its earlier changes sets the size of the next.
#pragma once

#include "optim/optimizer.hpp"

namespace heed {

struct AdadeltaOptions {
    double rate = 1;
    double rho = 0.95;  // how much of each running mean a step keeps
    double epsilon = 1e-6;
};

// State: "mean_square" and "mean_square_change".
class Adadelta : public Optimizer {
public:
    explicit Adadelta(std::vector<NamedTensor> parameters, const AdadeltaOptions& options = {});
    void update(const ParameterBlock& block) const override;

private:
    AdadeltaOptions options_;
};

}  // namespace heed
