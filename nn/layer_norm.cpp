#include "nn/layer_norm.hpp"

#include "autograd/kernels/transformer.hpp"

namespace heed {
namespace {

// The formula of LayerNorm::operator(), in one pass over float32 numbers.
Tensor by_kernel(const Tensor& x, const Tensor& weight, const Tensor& bias, double epsilon) {
    const kernels::LayerNormTrace trace = kernels::layer_norm(x, weight, bias, static_cast<float>(epsilon));
    const auto backward = [z = trace.z, scales = trace.scales, weight](const Tensor& grad, Gradients& to) {
        if (to[0].needed()) kernels::add_layer_norm_gradient(to[0].buffer(), z, scales, weight, grad);
        if (to[1].needed()) to[1] += grad * z;
        to[2] += grad;
    };
    return record("layer_norm", trace.y, {x, weight, bias}, backward);
}

}  // namespace

LayerNorm::LayerNorm(const Scope& scope, Index size, const LayerNormOptions& options)
    : Module(scope),
      weight(scope.parameter("weight", {size}, init::constant(1))),
      bias(scope.parameter("bias", {size}, init::constant(0))),
      epsilon_(options.epsilon) {
    if (!(options.epsilon > 0))
        throw Error("LayerNorm: epsilon is {}; it must be more than 0", options.epsilon);
    scope.setting("epsilon", fmt::to_string(options.epsilon));
}

Tensor LayerNorm::operator()(const Tensor& x) const {
    if (x.rank() == 0 || x.size(-1) != weight.size()) {
        throw Error("{}: the input is {}; it must be [..., {}]", in_layer("LayerNorm"), to_string(x.shape()),
                    weight.size());
    }
    if (x.dtype() == DType::float32) return by_kernel(x, weight, bias, epsilon_);
    // The mean of large numbers is rounded, and the division would magnify that error. So it is taken twice.
    const Tensor near_zero = x - mean(x, -1, /*keep_axis=*/true);
    const Tensor centred = near_zero - mean(near_zero, -1, /*keep_axis=*/true);
    const Tensor variance = mean(centred * centred, -1, /*keep_axis=*/true);
    return centred / sqrt(variance + epsilon_) * weight + bias;
}

}  // namespace heed
