// Arithmetic. Where an input was broadcast, `to[i] +=` sums the gradient back down to its shape.
#include "autograd/kernels/elementwise.hpp"
#include "autograd/ops.hpp"

namespace heed {

using kernels::Binary;
using kernels::scalar_like;

namespace {

// For += and its kin. A new tensor in this handle would leave a model's parameter or gradient as it was.
Tensor& update(Tensor& x, const Tensor& result) {
    if (!x.is_trained()) return x = result;
    if (!x.node() || !x.node()->is_leaf || !NoGrad::active()) {
        throw Error(
            "+=, -=, *= or /=: these elements belong to a parameter or a gradient. For a new tensor, write "
            "x = x + y. To change the elements themselves, write x.assign(x + y)");
    }
    x.assign(result);
    return x;
}

}  // namespace

Tensor operator+(const Tensor& a, const Tensor& b) {
    return record("add", kernels::apply(Binary::add, a, b), {a, b}, [](const Tensor& grad, Gradients& to) {
        to[0] += grad;
        to[1] += grad;
    });
}

Tensor operator-(const Tensor& a, const Tensor& b) {
    const Tensor y = kernels::apply(Binary::subtract, a, b);
    return record("subtract", y, {a, b}, [](const Tensor& grad, Gradients& to) {
        to[0] += grad;
        if (to[1].needed()) to[1] += -grad;
    });
}

Tensor operator*(const Tensor& a, const Tensor& b) {
    const Tensor y = kernels::apply(Binary::multiply, a, b);
    return record("multiply", y, {a, b}, [a, b](const Tensor& grad, Gradients& to) {
        if (to[0].needed()) to[0] += grad * b;
        if (to[1].needed()) to[1] += grad * a;
    });
}

Tensor operator/(const Tensor& a, const Tensor& b) {
    const Tensor y = kernels::apply(Binary::divide, a, b);
    return record("divide", y, {a, b}, [b, y](const Tensor& grad, Gradients& to) {
        if (to[0].needed()) to[0] += grad / b;
        if (to[1].needed()) to[1] += -grad * y / b;  // d(a/b)/db = -a/b^2
    });
}

Tensor pow(const Tensor& base, const Tensor& exponent) {
    const Tensor y = kernels::apply(Binary::power, base, exponent);
    return record("pow", y, {base, exponent}, [base, exponent, y](const Tensor& grad, Gradients& to) {
        // x^0 and 0^p are constants; there the formulas would give 0 times infinity.
        if (to[0].needed()) to[0] += where(exponent, grad * exponent * pow(base, exponent - 1), 0);
        if (to[1].needed()) to[1] += where(base, grad * y * log(base), 0);
    });
}

Tensor pow(const Tensor& base, double exponent) {
    return exponent == 2 ? base * base : pow(base, scalar_like(base, exponent));
}

Tensor operator+(const Tensor& a, double b) { return a + scalar_like(a, b); }
Tensor operator-(const Tensor& a, double b) { return a - scalar_like(a, b); }
Tensor operator*(const Tensor& a, double b) { return a * scalar_like(a, b); }
Tensor operator/(const Tensor& a, double b) { return a / scalar_like(a, b); }
Tensor operator+(double a, const Tensor& b) { return scalar_like(b, a) + b; }
Tensor operator-(double a, const Tensor& b) { return scalar_like(b, a) - b; }
Tensor operator*(double a, const Tensor& b) { return scalar_like(b, a) * b; }
Tensor operator/(double a, const Tensor& b) { return scalar_like(b, a) / b; }
Tensor operator-(const Tensor& x) { return x * -1; }

Tensor& operator+=(Tensor& a, const Tensor& b) { return update(a, a + b); }
Tensor& operator-=(Tensor& a, const Tensor& b) { return update(a, a - b); }
Tensor& operator*=(Tensor& a, const Tensor& b) { return update(a, a * b); }
Tensor& operator/=(Tensor& a, const Tensor& b) { return update(a, a / b); }
Tensor& operator+=(Tensor& a, double b) { return update(a, a + b); }
Tensor& operator-=(Tensor& a, double b) { return update(a, a - b); }
Tensor& operator*=(Tensor& a, double b) { return update(a, a * b); }
Tensor& operator/=(Tensor& a, double b) { return update(a, a / b); }

Tensor Tensor::to(DType dtype) const {
    if (dtype == dtype_) return *this;
    const Tensor y = kernels::converted(*this, dtype);
    return record("to", y, {*this},
                  [from = dtype_](const Tensor& grad, Gradients& to) { to[0] += grad.to(from); });
}

}  // namespace heed
