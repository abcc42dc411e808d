// Attention as one operation. In search it reads the shared keys and values without copying them.
#pragma once

#include "nn/multi_head.hpp"

namespace heed {

// scaled_dot_product_attention for [batch, heads, time, size].
Seen fused_dot_product_attention(const Tensor& queries, const KeyValueCache& offered,
                                 const Tensor& mask = {});

}  // namespace heed
