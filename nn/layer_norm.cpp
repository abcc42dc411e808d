#include "nn/layer_norm.hpp"

#include "nn/fused/transformer.hpp"

namespace heed {

LayerNorm::LayerNorm(const Scope& scope, Index size, const LayerNormOptions& options)
    : Module(scope),
      weight(scope.parameter("weight", {size}, init::constant(1))),
      bias(scope.parameter("bias", {size}, init::constant(0))),
      options_(options) {
    if (!(options.epsilon > 0))
        throw Error("LayerNorm: epsilon is {}; it must be more than 0", options.epsilon);
    scope.setting("epsilon", fmt::to_string(options.epsilon));
}

Tensor LayerNorm::operator()(const Tensor& x) const {
    if (x.rank() == 0 || x.size(-1) != weight.size()) {
        throw Error("{}: the input is {}; it must be [..., {}]", in_layer("LayerNorm"), to_string(x.shape()),
                    weight.size());
    }
    if (options_.fused) return fused_layer_norm(x, weight, bias, options_.epsilon);
    // The mean of large numbers is rounded, and the division would magnify that error. So it is taken twice.
    const Tensor near_zero = x - mean(x, -1, /*keep_axis=*/true);
    const Tensor centred = near_zero - mean(near_zero, -1, /*keep_axis=*/true);
    const Tensor variance = mean(centred * centred, -1, /*keep_axis=*/true);
    return centred / sqrt(variance + options_.epsilon) * weight + bias;
}

}  // namespace heed
