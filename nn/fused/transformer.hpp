// The parts of a Transformer that are many small operations, as one operation each.
#pragma once

#include "nn/multi_head.hpp"

namespace heed {

Tensor fused_layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, double epsilon);

Tensor fused_gelu(const Tensor& x);

Tensor fused_rotate_by_position(const Tensor& x, Index first = 0);

// scaled_dot_product_attention for [batch, heads, time, size].
Seen fused_dot_product_attention(const Tensor& queries, const KeyValueCache& offered,
                                 const Tensor& mask = {});

}  // namespace heed
