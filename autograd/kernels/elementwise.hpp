// Loops over elements. Kernels only compute: they record nothing, and their results are in no graph.
#pragma once

#include <string_view>

#include "autograd/tensor.hpp"

namespace heed::kernels {

enum class Unary { exp, log, sqrt, abs, sin, cos, tanh, sigmoid, relu, softplus, erf };
enum class Binary { add, subtract, multiply, divide, power, less, equal };

Tensor apply(Unary function, const Tensor& x);
Tensor apply(Binary function, const Tensor& a, const Tensor& b);          // broadcasts
Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b);  // broadcasts

// In place; both tensors have the same number of elements.
void fill(const Tensor& x, double value);
void convert(const Tensor& destination, const Tensor& source);
Tensor converted(const Tensor& x, DType dtype);  // x itself, if it has that type
void add_into(const Tensor& destination, const Tensor& source);

// Sets each element to 0 with this probability, and to 1 / (1 - probability) otherwise.
void fill_dropout_mask(const Tensor& mask, double probability, Random& random);

// `value` in the element type of x. Refuses to round it.
Tensor scalar_like(const Tensor& x, double value);

void require_same_type(std::string_view operation, const Tensor& a, const Tensor& b);
void require_same_floats(std::string_view operation, const Tensor& a, const Tensor& b);

}  // namespace heed::kernels
