// In-place steps on tensors of one shape and one float type.
#pragma once

#include <cmath>
#include <limits>

#include "autograd/tensor.hpp"

namespace heed::kernels {

// A mean that only decays, as a rare word's does, would sink into the denormal numbers, on which a processor
// is many times slower. So a value below about 1e-31 (in float32) is rounded to 0: far enough above them that
// its product with a learning rate is not one either.
template <typename T>
T flushed(T value) {
    constexpr T negligible = std::numeric_limits<T>::min() / std::numeric_limits<T>::epsilon();
    return std::abs(value) < negligible ? 0 : value;
}

void blend(const Tensor& y, double a, double b, const Tensor& x);  // y = flushed(a y + b x)
void scale(const Tensor& y, double a);                             // y = a y

}  // namespace heed::kernels
