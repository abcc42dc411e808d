#include "nn/linear.hpp"

#include "nn/scope/tree.hpp"

namespace heed {

Linear::Linear(const Scope& scope, Index inputs, Index outputs, const LinearOptions& options)
    : Module(scope), weight(options.shared_weight) {
    const auto or_default = [&](const Initializer& chosen) { return chosen ? chosen : init::fan_in(inputs); };
    scope.tie("weight", weight);  // if it is shared
    if (!weight.defined())
        weight = scope.parameter("weight", {outputs, inputs}, or_default(options.initializer));
    require_shape("Linear", "the shared weight", weight.shape(), {outputs, inputs});
    if (options.bias) bias = scope.parameter("bias", {outputs}, or_default(options.bias_initializer));
    scope.hook_points({"", "input"});
    branch()->linear_weight = weight;
}

Tensor Linear::operator()(const Tensor& x) const {
    const Tensor input = hook(x, "input");
    Tensor y = linear(input, weight, bias);
    if (const detail::Branch& own = *branch(); own.lora_a.defined())
        y += linear(linear(input, own.lora_a), own.lora_b);
    return hook(y);
}

Tensor Linear::merged_weight() const {
    const detail::Branch& own = *branch();
    return own.lora_a.defined() ? weight + matmul(own.lora_b, own.lora_a) : weight;
}

}  // namespace heed
