#include "nn/linear.hpp"

namespace heed {

Linear::Linear(const Scope& scope, Index inputs, Index outputs, const LinearOptions& options)
    : Module(scope), weight(options.shared_weight) {
    const auto or_default = [&](const Initializer& chosen) { return chosen ? chosen : init::fan_in(inputs); };
    scope.tie("weight", weight);  // if it is shared
    if (!weight.defined())
        weight = scope.parameter("weight", {outputs, inputs}, or_default(options.initializer));
    require_shape("Linear", "the shared weight", weight.shape(), {outputs, inputs});
    if (options.bias) bias = scope.parameter("bias", {outputs}, or_default(options.bias_initializer));
}

}  // namespace heed
