// exp, tanh and the like. Eigen's vectorised versions are tens of times faster than <cmath>'s.
#include <array>
#include <cmath>
#include <limits>

#include "autograd/kernels/arrays.hpp"
#include "autograd/kernels/elementwise.hpp"

namespace heed::kernels {

using namespace detail;

Tensor apply(Unary function, const Tensor& input) {
    constexpr std::array names{"exp",  "log",     "sqrt", "abs",      "sin", "cos",
                               "tanh", "sigmoid", "relu", "softplus", "erf"};
    require_same_floats(names[static_cast<int>(function)], input, input);
    Tensor result = Tensor::empty(input.shape(), input.dtype());
    for_float_type(input.dtype(), [&]<typename T>(T) {
        const auto x = array<T>(input);
        auto y = array<T>(result);
        const auto each = [&](auto scalar_function) {
            for (Index i = 0; i < x.size(); ++i) y[i] = scalar_function(x[i], y[i]);
        };
        switch (function) {
            case Unary::exp: {
                y = x.exp();  // never quite reaches 0 by itself
                const T vanishes = std::log(std::numeric_limits<T>::min());
                return each([=](T in, T out) { return in < vanishes ? 0 : out; });
            }
            case Unary::log:
                return each([](T in, T) { return std::log(in); });
            case Unary::sqrt:
                return each([](T in, T) { return std::sqrt(in); });
            case Unary::abs:
                return each([](T in, T) { return std::abs(in); });
            case Unary::sin:
                return each([](T in, T) { return std::sin(in); });
            case Unary::cos:
                return each([](T in, T) { return std::cos(in); });
            case Unary::tanh:
                y = x.tanh();
                return;
            case Unary::sigmoid:
                y = 1 / (1 + (-x).exp());
                return;
            case Unary::relu:
                return each([](T in, T) { return in < 0 ? 0 : in; });
            case Unary::softplus:
                return each([](T in, T) { return std::max(in, T(0)) + std::log1p(std::exp(-std::abs(in))); });
            case Unary::erf:
                return each([](T in, T) { return std::erf(in); });
        }
    });
    return result;
}

}  // namespace heed::kernels
