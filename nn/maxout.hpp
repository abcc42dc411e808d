// Maxout (Goodfellow et al. 2013): each output is the largest of several linear functions of the input.
#pragma once

#include "nn/linear.hpp"

namespace heed {

class Maxout : public Module {
public:
    Maxout(const Scope& scope, Index inputs, Index outputs, Index pieces = 2)
        : Module(scope), candidates(scope, inputs, outputs * pieces), outputs_(outputs), pieces_(pieces) {}

    // [..., inputs] -> [..., outputs]. Adjacent rows of the weight compete.
    Tensor operator()(const Tensor& x) const {
        const Tensor y = candidates(x);
        Shape grouped = with_size(y.shape(), -1, outputs_);
        grouped.push_back(pieces_);
        return max(reshape(y, grouped), /*axis=*/-1);
    }

    Linear candidates;

private:
    Index outputs_, pieces_;
};

}  // namespace heed
