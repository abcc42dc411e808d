// Linear: y = W x + b.
#pragma once

#include "nn/module.hpp"

namespace heed {

struct LinearOptions {
    bool bias = true;
    Tensor shared_weight{};          // another layer's parameter, to use in place of a weight of its own
    Initializer initializer{};       // of a weight of its own; default: init::fan_in(inputs)
    Initializer bias_initializer{};  // the same default
};

class Linear : public Module {
public:
    Linear(const Scope& scope, Index inputs, Index outputs, const LinearOptions& options = {});

    // [..., inputs] -> [..., outputs]
    Tensor operator()(const Tensor& x) const;

    // W + B A if the layer has a LoRA adapter (nn/lora.hpp), and otherwise W. Fused code uses this.
    Tensor merged_weight() const;

    Tensor weight;  // [outputs, inputs]
    Tensor bias;    // [outputs], or not defined
};

}  // namespace heed
