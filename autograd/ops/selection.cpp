// Comparing and choosing. The gradient goes to whatever was chosen.
#include "autograd/kernels/elementwise.hpp"
#include "autograd/ops.hpp"

namespace heed {

using kernels::Binary;
using kernels::scalar_like;

Tensor operator<(const Tensor& a, const Tensor& b) { return kernels::apply(Binary::less, a, b); }
Tensor operator>(const Tensor& a, const Tensor& b) { return b < a; }
Tensor operator<=(const Tensor& a, const Tensor& b) { return (a < b) + equal(a, b); }
Tensor operator>=(const Tensor& a, const Tensor& b) { return b <= a; }
Tensor operator<(const Tensor& a, double b) { return a < scalar_like(a, b); }
Tensor operator>(const Tensor& a, double b) { return a > scalar_like(a, b); }
Tensor operator<=(const Tensor& a, double b) { return a <= scalar_like(a, b); }
Tensor operator>=(const Tensor& a, double b) { return a >= scalar_like(a, b); }
Tensor equal(const Tensor& a, const Tensor& b) { return kernels::apply(Binary::equal, a, b); }
Tensor equal(const Tensor& a, double b) { return equal(a, scalar_like(a, b)); }

Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b) {
    return record("where", kernels::where(condition, a, b), {a, b},
                  [condition](const Tensor& grad, Gradients& to) {
                      const Tensor zero = scalar_like(grad, 0);
                      if (to[0].needed()) to[0] += where(condition, grad, zero);
                      if (to[1].needed()) to[1] += where(condition, zero, grad);
                  });
}

Tensor where(const Tensor& condition, const Tensor& a, double b) {
    return where(condition, a, scalar_like(a, b));
}

Tensor where(const Tensor& condition, double a, const Tensor& b) {
    return where(condition, scalar_like(b, a), b);
}

Tensor where(const Tensor& condition, double a, double b) {
    return where(condition, a,
                 Tensor::scalar(b, condition.dtype() == DType::float64 ? DType::float64 : DType::float32));
}

Tensor masked_fill(const Tensor& x, const Tensor& mask, double value) {
    if (broadcasts_to(mask.shape(), x.shape())) return where(mask, value, x);
    throw Error("masked_fill: the mask is {}; it must broadcast to the input, {}", mask.shape(), x.shape());
}

Tensor tril(const Tensor& x, Index diagonal) {
    if (x.rank() < 2) throw Error("tril: the input is {}; it must be [..., rows, columns]", x.shape());
    return where(arange(x.size(-1)) <= unsqueeze(arange(x.size(-2)), 1) + diagonal, x, 0);
}

// equal(b, b) is 0 only for NaN, which must not be dropped whichever side it is on.
Tensor maximum(const Tensor& a, const Tensor& b) { return where(equal(b, b) - (a < b), a, b); }
Tensor minimum(const Tensor& a, const Tensor& b) { return where(equal(b, b) - (a > b), a, b); }
Tensor maximum(const Tensor& a, double b) { return maximum(a, scalar_like(a, b)); }
Tensor minimum(const Tensor& a, double b) { return minimum(a, scalar_like(a, b)); }

Tensor clamp(const Tensor& x, double low, double high) {
    if (!(low <= high)) throw Error("clamp: low ({}) must not be above high ({})", low, high);
    return minimum(maximum(x, low), high);
}

}  // namespace heed
