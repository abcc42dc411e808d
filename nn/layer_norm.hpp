// Layer normalisation (Ba, Kiros and Hinton 2016), and RMS normalisation (Zhang and Sennrich 2019).
#pragma once

#include "nn/module.hpp"

namespace heed {

struct LayerNormOptions {
    double epsilon = 1e-5;  // keeps a constant vector from dividing 0 by 0
};

// Gives each vector along the last axis mean 0 and variance 1, then a learned scale and shift. No vector
// sees another, so padding and the size of the batch change nothing.
class LayerNorm : public Module {
public:
    LayerNorm(const Scope& scope, Index size, const LayerNormOptions& options = {});

    // [..., size] -> [..., size]
    Tensor operator()(const Tensor& input) const;

    Tensor weight;  // [size], 1 at first
    Tensor bias;    // [size], 0 at first

private:
    double epsilon_;
};

// Divides each vector by its root mean square, then applies a learned scale. It does not subtract the mean.
class RMSNorm : public Module {
public:
    RMSNorm(const Scope& scope, Index size, const LayerNormOptions& options = {});

    // [..., size] -> [..., size]
    Tensor operator()(const Tensor& input) const;

    Tensor weight;  // [size], 1 at first

private:
    double epsilon_;
};

}  // namespace heed
