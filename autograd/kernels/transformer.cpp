#include "autograd/kernels/transformer.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "autograd/kernels/arrays.hpp"
#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/movement.hpp"

namespace heed::kernels {

using namespace detail;

namespace {

// gelu(x) = x (1 + tanh u) / 2, where u = gelu_slope (x + gelu_cubic x^3).
const auto gelu_slope = static_cast<float>(std::sqrt(2 / std::numbers::pi));
constexpr double gelu_cubic = 0.044715;

Tensor gelu_tanh(const Tensor& input) {
    const Tensor u = Tensor::empty(input.shape());
    const auto x = array<float>(input);
    array<float>(u) = (gelu_slope * x * (1 + float(gelu_cubic) * x * x)).tanh();
    return u;
}

// For each row and head, calls body(its part of x, its part of the result, offer), where offer(t) is a key or
// value.
template <typename Body>
Tensor for_each_head(const Tensor& x, const Tensor& offered, const Tensor& owners, Index size,
                     const Body& body) {
    const Tensor y = Tensor::empty(with_size(x.shape(), -1, size), x.dtype());
    const Matrix X = x, Y = y, O = offered;
    const Index heads = x.size(1), time = offered.size(2);
    for_float_type(x.dtype(), [&]<typename T>(T) {
        for (Index i = 0; i < x.size(0); ++i) {
            const Index owner = owners.defined() ? owners.values<std::int32_t>()[i] : i;
            for (Index h = 0; h < heads; ++h) {
                const auto offer = [&](Index t) { return row<T>(O, (owner * heads + h) * time + t); };
                body(row<T>(X, i * heads + h), row<T>(Y, i * heads + h), offer);
            }
        }
    });
    return y;
}

}  // namespace

LayerNormTrace layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, float epsilon) {
    const Matrix X = x;
    const LayerNormTrace trace{Tensor::empty(x.shape()), Tensor::empty(x.shape()),
                               Tensor::empty({X.row_count()})};
    const Matrix Y = trace.y, Z = trace.z;
    const auto w = array<float>(weight), b = array<float>(bias);
    const auto scales = trace.scales.values<float>();
    for (Index i = 0; i < X.row_count(); ++i) {
        auto z = row<float>(Z, i);
        z = row<float>(X, i) - row<float>(X, i).mean();
        z -= z.mean();  // the first mean's rounding error
        scales[i] = 1 / std::sqrt(z.square().mean() + epsilon);
        z *= scales[i];
        row<float>(Y, i) = z * w + b;
    }
    return trace;
}

// With g the gradient of z: dx = scale (g - mean(g) - z mean(g z))
void add_layer_norm_gradient(const Tensor& dx, const Tensor& z, const Tensor& scales, const Tensor& weight,
                             const Tensor& grad) {
    const Matrix dX = dx, Z = z, dY = grad;
    const Tensor line = Tensor::empty(weight.shape());
    const auto w = array<float>(weight), scale = array<float>(scales);
    auto g = array<float>(line);
    for (Index i = 0; i < dX.row_count(); ++i) {
        g = row<float>(dY, i) * w;
        row<float>(dX, i) += scale[i] * (g - g.mean() - row<float>(Z, i) * (g * row<float>(Z, i)).mean());
    }
}

Tensor gelu(const Tensor& x) {
    const Tensor y = gelu_tanh(x);
    array<float>(y) = 0.5F * array<float>(x) * (1 + array<float>(y));
    return y;
}

Tensor gelu_gradient(const Tensor& input, const Tensor& grad) {
    const Tensor result = gelu_tanh(input);
    const auto x = input.values<float>(), dy = grad.values<float>(), dx = result.values<float>();
    const float slope = gelu_slope;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const float t = dx[i], du = slope * (1 + float(3 * gelu_cubic) * x[i] * x[i]);
        dx[i] = dy[i] * 0.5F * (1 + t + x[i] * (1 - t * t) * du);
    }
    return result;
}

Tensor rotate(const Tensor& x, const Tensor& sine, const Tensor& cosine) {
    const Tensor y = Tensor::empty(x.shape());
    const Matrix X = x, Y = y, S = sine, C = cosine;
    const Index half = S.column_count(), time = S.row_count();
    for (Index i = 0, t = 0; i < X.row_count(); ++i, t = t + 1 < time ? t + 1 : 0) {
        const auto a = array(X.row<float>(i), half), b = array(X.row<float>(i) + half, half);
        array(Y.row<float>(i), half) = a * row<float>(C, t) - b * row<float>(S, t);
        array(Y.row<float>(i) + half, half) = a * row<float>(S, t) + b * row<float>(C, t);
    }
    return y;
}

Tensor dot_with_each(const Tensor& queries, const Tensor& keys, const Tensor& owners) {
    return for_each_head(queries, keys, owners, keys.size(2),
                         [](const auto& query, auto energies, const auto& key) {
                             for (Index t = 0; t < energies.size(); ++t) energies[t] = (query * key(t)).sum();
                         });
}

Tensor weighted_sums(const Tensor& weights, const Tensor& values, const Tensor& owners) {
    return for_each_head(weights, values, owners, values.size(3),
                         [](auto weight, auto sum, const auto& value) {
                             sum = 0;
                             for (Index t = 0; t < weight.size(); ++t) sum += weight[t] * value(t);
                         });
}

// Rows are short, so what does not depend on the row goes through the whole tensor at once.
void softmax_in_place(const Tensor& x, double scale, const Tensor& mask) {
    if (x.size() == 0) return;
    const Tensor one = scalar_like(x, 1);
    const Tensor open = broadcast_to(mask.defined() ? where(mask, one, scalar_like(x, 0)) : one, x.shape());
    const Matrix X = x;
    for_float_type(x.dtype(), [&]<typename T>(T) {
        const auto seen = array<T>(open);
        auto all = array<T>(x);
        for (Index i = 0; i < all.size(); ++i)
            all[i] = seen[i] != 0 ? all[i] * T(scale) : std::numeric_limits<T>::lowest();
        for (Index i = 0; i < X.row_count(); ++i) row<T>(X, i) -= row<T>(X, i).maxCoeff();
        all = exp_below(all, T(0));
        all *= seen;
        for (Index i = 0; i < X.row_count(); ++i) {
            if (const T total = row<T>(X, i).sum(); total != 0) row<T>(X, i) *= 1 / total;
        }
    });
}

void softmax_gradient_in_place(const Tensor& grad, const Tensor& y, double scale) {
    const Matrix G = grad, Y = y;
    for_float_type(y.dtype(), [&]<typename T>(T) {
        for (Index i = 0; i < G.row_count(); ++i) {
            row<T>(G, i) = T(scale) * row<T>(Y, i) * (row<T>(G, i) - (row<T>(Y, i) * row<T>(G, i)).sum());
        }
    });
}

}  // namespace heed::kernels
