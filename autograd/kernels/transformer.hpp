// The loops of a Transformer's layers. A row is a run along the last axis.
#pragma once

#include "autograd/tensor.hpp"

namespace heed::kernels {

// The first five functions are for float32. The code that calls each one shows its formula.

struct LayerNormTrace {
    Tensor y;       // z * weight + bias
    Tensor z;       // (x - mean) * scale
    Tensor scales;  // for each row, 1 / sqrt(variance + epsilon)
};
LayerNormTrace layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, float epsilon);

// Adds the gradient of x to dx. `grad` is the gradient of y.
void add_layer_norm_gradient(const Tensor& dx, const Tensor& z, const Tensor& scales, const Tensor& weight,
                             const Tensor& grad);

Tensor gelu(const Tensor& x);
Tensor gelu_gradient(const Tensor& x, const Tensor& grad);

// x is [..., time, size]. The sines and cosines are [time, size / 2].
Tensor rotate(const Tensor& x, const Tensor& sine, const Tensor& cosine);

// q K^T and w V, for one query a head: [rows, heads, 1, ...]. Row i takes K[owners[i]], or without owners
// K[i].
Tensor dot_with_each(const Tensor& queries, const Tensor& keys, const Tensor& owners);
Tensor weighted_sums(const Tensor& weights, const Tensor& values, const Tensor& owners);

// x becomes masked_softmax(scale * x, mask). The mask need not be defined.
void softmax_in_place(const Tensor& x, double scale, const Tensor& mask);

// From the gradient of that result, y, to the gradient of x.
void softmax_gradient_in_place(const Tensor& grad, const Tensor& y, double scale);

}  // namespace heed::kernels
