#include "autograd/kernels/update.hpp"

#include "autograd/kernels/dispatch.hpp"

namespace heed::kernels {

using namespace detail;

void blend(const Tensor& y, double a, double b, const Tensor& x) {
    require_shape("blend", "an operand", x.shape(), y.shape());
    for_float_type(y.dtype(), [&]<typename T>(T) {
        const T keep = a, take = b;
        const auto out = y.values<T>(), in = x.values<T>();
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = flushed(keep * out[i] + take * in[i]);
    });
}

void scale(const Tensor& y, double a) {
    for_float_type(y.dtype(), [&]<typename T>(T) {
        const T factor = a;
        for (T& value : y.values<T>()) value *= factor;
    });
}

}  // namespace heed::kernels
