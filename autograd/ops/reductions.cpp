// Reductions. Summing and broadcasting are each other's derivative.
#include <algorithm>

#include "autograd/kernels/reduce.hpp"
#include "autograd/ops.hpp"

namespace heed {
namespace {

// The mean of ids or of a mask is a fraction.
Tensor as_floats(const Tensor& x) { return x.dtype() == DType::int32 ? x.to(DType::float32) : x; }

// Reduces one axis at a time. The last goes first, so that the others keep their numbers.
Tensor reduce_each(std::string_view name, Tensor (*reduce)(const Tensor&, int, bool), Tensor x, Axes axes,
                   bool keep_axis) {
    if (axes.empty()) throw Error("{}: the list of axes is empty", name);
    for (int& axis : axes) axis = resolve_axis(name, x.shape(), axis);
    std::ranges::sort(axes, std::greater());
    if (const auto twice = std::ranges::adjacent_find(axes); twice != axes.end())
        throw Error("{}: axis {} of {} is named twice", name, *twice, x.shape());
    for (const int axis : axes) x = reduce(x, axis, keep_axis);
    return x;
}

// Taking out each line's largest value, if it is finite, keeps exp from overflowing.
Tensor logsumexp_of_axis(const Tensor& x, int axis, bool keep_axis) {
    const Tensor largest = kernels::max_to(x, with_size(x.shape(), axis, 1));
    const Tensor shift = where(equal(largest - largest, 0), largest, 0);
    const Tensor y = log(sum(exp(x - shift), axis, /*keep_axis=*/true)) + shift;
    return keep_axis ? y : squeeze(y, axis);
}

}  // namespace

Tensor sum(const Tensor& x, int axis, bool keep_axis) {
    const Shape& shape = x.shape();
    const Tensor y = kernels::sum_to(x, with_size(shape, resolve_axis("sum", shape, axis), 1));
    const Tensor kept = record(
        "sum", y, {x}, [shape](const Tensor& grad, Gradients& to) { to[0] += broadcast_to(grad, shape); });
    return keep_axis ? kept : squeeze(kept, axis);
}

Tensor sum(const Tensor& x) {
    return record("sum", kernels::sum_to(x, {}), {x}, [shape = x.shape()](const Tensor& grad, Gradients& to) {
        to[0] += broadcast_to(grad, shape);
    });
}

Tensor mean(const Tensor& x, int axis, bool keep_axis) {
    const Index count = x.size(resolve_axis("mean", x.shape(), axis));
    return sum(as_floats(x), axis, keep_axis) / count;
}

Tensor mean(const Tensor& x) { return sum(as_floats(x)) / x.size(); }

Tensor argmax(const Tensor& x, int axis) {
    axis = resolve_axis("max", x.shape(), axis);
    if (x.size(axis) == 0) throw Error("max: axis {} of {} is empty", axis, x.shape());
    return kernels::argmax(x, axis);
}

Tensor max(const Tensor& x, int axis, bool keep_axis) {
    const Tensor largest = pick(x, argmax(x, axis), axis);
    return keep_axis ? unsqueeze(largest, axis) : largest;
}

Tensor max(const Tensor& x) { return max(reshape(x, {x.size()}), 0); }
Tensor min(const Tensor& x, int axis, bool keep_axis) { return -max(-x, axis, keep_axis); }
Tensor min(const Tensor& x) { return -max(-x); }
Tensor argmin(const Tensor& x, int axis) { return argmax(-x.detach(), axis); }

Tensor sum(const Tensor& x, const Axes& axes, bool keep_axis) {
    return reduce_each("sum", sum, x, axes, keep_axis);
}
Tensor mean(const Tensor& x, const Axes& axes, bool keep_axis) {
    return reduce_each("mean", mean, x, axes, keep_axis);
}
Tensor max(const Tensor& x, const Axes& axes, bool keep_axis) {
    return reduce_each("max", max, x, axes, keep_axis);
}
Tensor min(const Tensor& x, const Axes& axes, bool keep_axis) { return -max(-x, axes, keep_axis); }

Tensor logsumexp(const Tensor& x, const Axes& axes, bool keep_axis) {
    return reduce_each("logsumexp", logsumexp_of_axis, x, axes, keep_axis);
}

Tensor var(const Tensor& x, const Axes& axes, bool keep_axis, double correction) {
    const Tensor centre = reduce_each("var", mean, x, axes, /*keep_axis=*/true);
    const double count = static_cast<double>(x.size()) / centre.size();
    return sum(pow(as_floats(x) - centre, 2), axes, keep_axis) / std::max(count - correction, 0.0);
}

Tensor var(const Tensor& x) { return var(flatten(x), 0); }

// The square is limited before the root is taken, since the root's slope is infinite at 0.
Tensor normalize(const Tensor& x, int axis, double epsilon) {
    const Tensor squares = sum(x * x, resolve_axis("normalize", x.shape(), axis), /*keep_axis=*/true);
    return x / sqrt(maximum(squares, epsilon * epsilon));
}

// Element i is part of the sums from i on, so its gradient is their gradients' sum.
Tensor cumsum(const Tensor& x, int axis) {
    axis = resolve_axis("cumsum", x.shape(), axis);
    return record("cumsum", kernels::cumsum(x, axis), {x}, [axis](const Tensor& grad, Gradients& to) {
        to[0] += flip(cumsum(flip(grad, axis), axis), axis);
    });
}

}  // namespace heed
