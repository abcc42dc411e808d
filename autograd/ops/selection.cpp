// Comparing, choosing and looking up. The gradient goes to whatever was chosen.
#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/movement.hpp"
#include "autograd/ops.hpp"

namespace heed {

using kernels::Binary;
using kernels::scalar_like;

Tensor operator<(const Tensor& a, const Tensor& b) { return kernels::apply(Binary::less, a, b); }
Tensor operator>(const Tensor& a, const Tensor& b) { return b < a; }
Tensor operator<(const Tensor& a, double b) { return a < scalar_like(a, b); }
Tensor operator>(const Tensor& a, double b) { return a > scalar_like(a, b); }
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

// equal(b, b) is 0 only for NaN, which must not be dropped whichever side it is on.
Tensor maximum(const Tensor& a, const Tensor& b) { return where(equal(b, b) - (a < b), a, b); }
Tensor minimum(const Tensor& a, const Tensor& b) { return where(equal(b, b) - (a > b), a, b); }

Tensor clamp(const Tensor& x, double low, double high) {
    if (!(low <= high)) throw Error("clamp: low ({}) must not be above high ({})", low, high);
    return minimum(maximum(x, scalar_like(x, low)), scalar_like(x, high));
}

Tensor gather(const Tensor& x, const Tensor& ids, int axis) {
    axis = resolve_axis("gather", x.shape(), axis);
    require_ids("gather", ids, x.size(axis));
    return detail::record_copy(
        "gather", kernels::gather(x, ids, axis), x, [ids, axis](const Tensor& grad, Gradients& to) {
            kernels::gather_backward(to[0].buffer(), grad, ids, axis);  // an id used twice adds twice
        });
}

Tensor pick(const Tensor& x, const Tensor& ids, int axis) {
    axis = resolve_axis("pick", x.shape(), axis);
    Shape others = x.shape();
    others.erase(others.begin() + axis);
    require_shape("pick", "the shape of the ids", ids.shape(), others);
    require_ids("pick", ids, x.size(axis));
    return detail::record_copy("pick", kernels::pick(x, ids, axis), x,
                               [ids, axis](const Tensor& grad, Gradients& to) {
                                   kernels::pick_backward(to[0].buffer(), grad, ids, axis);
                               });
}

void require_ids(std::string_view operation, const Tensor& ids, Index count) {
    if (ids.dtype() != DType::int32) {
        throw Error("{}: the ids are {}; they must be int32", operation, to_string(ids.dtype()));
    }
    for (const std::int32_t id : ids.values<std::int32_t>()) {
        if (id < 0 || id >= count) {
            throw Error("{}: id {} is out of range; it must be from 0 to {}", operation, id, count - 1);
        }
    }
}

}  // namespace heed
