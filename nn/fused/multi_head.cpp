#include "nn/fused/multi_head.hpp"

#include <cmath>

#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/transformer.hpp"

namespace heed {

Seen fused_dot_product_attention(const Tensor& queries, const KeyValueCache& offered, const Tensor& mask) {
    // Search has one query a row, and reads the keys where they lie.
    constexpr const char* name = "fused_dot_product_attention";
    require_shape(name, "the queries' shape", queries.shape(), {-1, -1, -1, -1});
    const bool is_step = NoGrad::active() && queries.size(2) == 1;
    const Tensor keys = is_step ? offered.keys : offered.keys_by_row();
    const Tensor values = is_step ? offered.values : offered.values_by_row();
    const Tensor owners = is_step ? offered.owners : Tensor();
    for (const Tensor& other : {keys, values}) kernels::require_same_floats(name, queries, other);
    const Index batch = queries.size(0), heads = queries.size(1), size = queries.size(3);
    require_shape(name, "the keys' shape", keys.shape(), {owners.defined() ? -1 : batch, heads, -1, size});
    require_shape(name, "the values' shape", values.shape(), {keys.size(0), heads, keys.size(2), -1});
    if (owners.defined()) {
        require_shape(name, "the owners' shape", owners.shape(), {batch});
        require_ids(name, owners, keys.size(0));
    }

    const double scale = 1 / std::sqrt(size);
    const Tensor weights = is_step ? kernels::dot_with_each(queries, keys, owners)
                                   : matmul(queries.detach(), keys.detach(), {.right = true});
    if (mask.defined() && !broadcasts_to(mask.shape(), weights.shape())) {
        throw Error("{}: the mask is {}; it must broadcast to the weights, {}", name, mask.shape(),
                    weights.shape());
    }
    require_mask(name, mask);
    kernels::softmax_in_place(weights, scale, mask);

    // Turns the weights' gradient into that of the energies in place, and passes it on.
    const auto pass_back = [=](const Tensor& gradient, Gradients& to) {
        kernels::softmax_gradient_in_place(gradient, weights, scale);
        if (to[0].needed()) to[0] += matmul(gradient, keys);
        if (to[1].needed()) to[1] += matmul(gradient, queries, {.left = true});
    };
    const auto from_weights = [=](const Tensor& grad, Gradients& to) { pass_back(grad.clone(), to); };
    const auto from_output = [=](const Tensor& grad, Gradients& to) {
        pass_back(matmul(grad, values, {.right = true}), to);
        if (to[2].needed()) to[2] += matmul(weights, grad, {.left = true});
    };
    const Tensor output =
        is_step ? kernels::weighted_sums(weights, values, owners) : matmul(weights, values.detach());
    return {.output = record("fused dot-product attention", output, {queries, keys, values}, from_output),
            .weights = record("fused attention weights", weights, {queries, keys}, from_weights)};
}

}  // namespace heed
