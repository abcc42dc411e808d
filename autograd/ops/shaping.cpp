// Operations that only move elements. Their derivatives move the gradient back.
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/movement.hpp"
#include "autograd/ops.hpp"

namespace heed {
namespace {

// A run of x's elements under another shape. Its gradient is added in place: a fresh full-size gradient
// for each step of a sequence would cost time quadratic in the length.
Tensor recorded_view(std::string_view name, const Tensor& x, const Shape& shape, Index offset) {
    return record(name, x.part(shape, offset), {x}, [offset](const Tensor& grad, Gradients& to) {
        kernels::add_into(to[0].buffer().part(grad.shape(), offset), grad);
    });
}

std::vector<int> axes_in_order(const Tensor& x) {
    std::vector<int> axes(x.rank());
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

}  // namespace

Tensor reshape(const Tensor& x, Shape shape) {
    const Shape asked = shape;
    if (const auto open = std::find(shape.begin(), shape.end(), -1); open != shape.end()) {
        *open = 1;
        *open = x.size() / std::max<Index>(element_count(shape), 1);
    }
    if (element_count(shape) != x.size()) {
        throw Error("reshape: {} has {} elements, which do not make {}", x.shape(), x.size(), asked);
    }
    return record("reshape", x.part(shape), {x},
                  [before = x.shape()](const Tensor& grad, Gradients& to) { to[0] += grad.part(before); });
}

Tensor unsqueeze(const Tensor& x, int axis) {
    if (axis < -x.rank() - 1 || axis > x.rank()) {
        throw Error("unsqueeze: a new axis of {} cannot stand at {}", x.shape(), axis);
    }
    Shape shape = x.shape();
    shape.insert(axis < 0 ? shape.end() + (axis + 1) : shape.begin() + axis, 1);
    return reshape(x, shape);
}

Tensor squeeze(const Tensor& x, int axis) {
    Shape shape = x.shape();
    axis = resolve_axis("squeeze", shape, axis);
    if (shape[axis] != 1) throw Error("squeeze: axis {} of {} must have size 1", axis, shape);
    shape.erase(shape.begin() + axis);
    return reshape(x, shape);
}

Tensor flatten(const Tensor& x, int first, int last) {
    Shape shape = x.rank() == 0 ? Shape{1} : x.shape();
    const auto begin = shape.begin() + resolve_axis("flatten", shape, first);
    const auto end = shape.begin() + resolve_axis("flatten", shape, last) + 1;
    if (begin >= end) throw Error("flatten: axis {} of {} comes after axis {}", first, shape, last);
    *begin = element_count({begin, end});
    shape.erase(begin + 1, end);
    return reshape(x, shape);
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
    if (x.shape() == shape) return x;
    if (!broadcasts_to(x.shape(), shape)) {
        throw Error("broadcast_to: {} cannot be repeated to make {}; only sizes of 1 stretch", x.shape(),
                    shape);
    }
    return detail::record_copy("broadcast", kernels::broadcast_to(x, shape), x,
                               [](const Tensor& grad, Gradients& to) { to[0] += grad; });
}

Tensor permute(const Tensor& x, const std::vector<int>& axes) {
    std::vector<int> order, inverse = axes_in_order(x);
    for (const int axis : axes) order.push_back(resolve_axis("permute", x.shape(), axis));
    if (!std::is_permutation(order.begin(), order.end(), inverse.begin(), inverse.end())) {
        throw Error("permute: [{}] must name each axis of {} once", fmt::join(axes, ", "), x.shape());
    }
    for (int i = 0; i < x.rank(); ++i) inverse[order[i]] = i;
    return detail::record_copy(
        "permute", kernels::permute(x, order), x,
        [inverse](const Tensor& grad, Gradients& to) { to[0] += permute(grad, inverse); });
}

Tensor transpose(const Tensor& x, int first, int second) {
    std::vector<int> axes = axes_in_order(x);
    std::swap(axes[resolve_axis("transpose", x.shape(), first)],
              axes[resolve_axis("transpose", x.shape(), second)]);
    return permute(x, axes);
}

Tensor slice(const Tensor& x, int axis, Index begin, Index end) {
    axis = resolve_axis("slice", x.shape(), axis);
    if (begin < 0 || begin > end || end > x.size(axis)) {
        throw Error("slice: {} to {} is not a range of axis {} of {}", begin, end, axis, x.shape());
    }
    const Shape shape = with_size(x.shape(), axis, end - begin);
    if (axis == 0) return recorded_view("slice", x, shape, begin * element_count(with_size(shape, 0, 1)));

    const Tensor y = Tensor::empty(shape, x.dtype());
    kernels::slab(y, axis).assign(kernels::slab(x, axis, begin, end));
    return detail::record_copy("slice", y, x, [axis, begin, end](const Tensor& grad, Gradients& to) {
        kernels::slab(to[0].buffer(), axis, begin, end).add(kernels::slab(grad, axis));
    });
}

Tensor slice_scatter(const Tensor& x, const Tensor& source, int axis, Index begin, Index end) {
    require_shape("slice_scatter", "the source", source.shape(), slice(x.detach(), axis, begin, end).shape());
    return concatenate({slice(x, axis, 0, begin), source, slice(x, axis, end, x.size(axis))}, axis);
}

Tensor flip(const Tensor& x, const Axes& axes) {
    Tensor y = x;
    for (const int axis : axes)
        y = gather(y, arange(x.size(resolve_axis("flip", x.shape(), axis)) - 1, -1, -1), axis);
    return y;
}

Tensor pad(const Tensor& x, const Indices& sizes, double value) {
    const auto is_negative = [](Index size) { return size < 0; };
    if (sizes.size() % 2 != 0 || std::ssize(sizes) / 2 > x.rank() ||
        std::ranges::any_of(sizes, is_negative)) {
        throw Error("pad: the sizes are {}; give two, 0 or more, for each of the last axes of {}", sizes,
                    x.shape());
    }
    Tensor y = x;
    for (int i = 0, axis = -1; i < std::ssize(sizes); i += 2, --axis) {
        const auto border = [&](Index size) {
            return broadcast_to(kernels::scalar_like(x, value), with_size(y.shape(), axis, size));
        };
        y = concatenate({border(sizes[i]), y, border(sizes[i + 1])}, axis);
    }
    return y;
}

Tensor Tensor::view(const Shape& shape, Index offset) const {
    return requires_grad() ? recorded_view("view", *this, shape, offset) : part(shape, offset);
}

Tensor Tensor::clone() const {
    Tensor copy = empty(shape_, dtype_);
    kernels::convert(copy, *this);
    if (!requires_grad()) return copy;
    return record("clone", copy, {*this}, [](const Tensor& grad, Gradients& to) { to[0] += grad; });
}

Tensor Tensor::operator[](Index index) const {
    if (rank() == 0 || index < 0 || index >= shape_[0]) {
        throw Error("index: the first axis of {} has no entry {}", shape_, index);
    }
    return recorded_view("index", *this, {shape_.begin() + 1, shape_.end()}, index * (size_ / shape_[0]));
}

std::vector<Tensor> chunk(const Tensor& x, Index count, int axis) {
    const Index size = x.size(resolve_axis("chunk", x.shape(), axis));
    if (count < 1 || size % count != 0) {
        throw Error("chunk: axis {} of {} does not divide into {} equal parts", axis, x.shape(), count);
    }
    std::vector<Tensor> parts;
    parts.reserve(count);
    for (Index i = 0; i < count; ++i)
        parts.push_back(slice(x, axis, i * size / count, (i + 1) * size / count));
    return parts;
}

Tensor concatenate(const std::vector<Tensor>& parts, int axis) {
    if (parts.empty()) throw Error("concatenate: there must be at least one part");
    axis = resolve_axis("concatenate", parts[0].shape(), axis);
    std::vector<Index> edges{0};  // part i fills edges[i] to edges[i + 1]
    for (const Tensor& part : parts) {
        require_shape("concatenate", "a part", part.shape(), with_size(parts[0].shape(), axis, -1));
        kernels::require_same_type("concatenate", parts[0], part);
        edges.push_back(edges.back() + part.size(axis));
    }
    const Tensor y = Tensor::empty(with_size(parts[0].shape(), axis, edges.back()), parts[0].dtype());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        kernels::slab(y, axis, edges[i], edges[i + 1]).assign(kernels::slab(parts[i], axis));
    }
    return record("concatenate", y, parts, [axis, edges](const Tensor& grad, Gradients& to) {
        for (std::size_t i = 0; i < to.size(); ++i) {
            if (to[i].needed()) to[i] += slice(grad, axis, edges[i], edges[i + 1]);
        }
    });
}

Tensor stack(const std::vector<Tensor>& parts, int axis) {
    if (parts.empty()) throw Error("stack: there must be at least one part");
    std::vector<Tensor> raised;
    for (const Tensor& part : parts) {
        require_shape("stack", "a part", part.shape(), parts[0].shape());
        raised.push_back(unsqueeze(part, axis));
    }
    return concatenate(raised, axis);
}

}  // namespace heed
