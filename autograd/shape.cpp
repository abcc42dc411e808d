#include "autograd/shape.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "autograd/error.hpp"

namespace heed {

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }
std::ostream& operator<<(std::ostream& stream, const Shape& shape) { return stream << to_string(shape); }

Index element_count(const Shape& shape) {
    constexpr Index limit = Index{1} << 40;
    Index count = 1;  // of the sizes other than 0, so that a 0 cannot hide an overflow
    bool empty = false;
    for (const Index size : shape) {
        if (size < 0) throw Error("the shape {} has a negative size", shape);
        if (size > limit / count) throw Error("the shape {} has more than 2^40 elements", shape);
        count *= std::max<Index>(size, 1);
        empty = empty || size == 0;
    }
    return empty ? 0 : count;
}

bool broadcasts_to(const Shape& shape, const Shape& target) {
    const auto fits = [](Index size, Index wanted) { return size == wanted || size == 1; };
    return shape.size() <= target.size() && std::equal(shape.rbegin(), shape.rend(), target.rbegin(), fits);
}

int resolve_axis(std::string_view operation, const Shape& shape, int axis) {
    const int rank = static_cast<int>(shape.size());
    if (axis < -rank || axis >= rank) {
        throw Error("{}: the shape {} has no axis {}", operation, shape, axis);
    }
    return axis < 0 ? axis + rank : axis;
}

Shape broadcast_shapes(std::string_view operation, const Shape& left, const Shape& right) {
    Shape result(std::max(left.size(), right.size()));
    for (std::size_t back = 1; back <= result.size(); ++back) {
        const Index a = back <= left.size() ? left[left.size() - back] : 1;
        const Index b = back <= right.size() ? right[right.size() - back] : 1;
        if (a != b && a != 1 && b != 1) {
            throw Error(
                "{}: left is {} and right is {}; on axis -{} the sizes ({} and {}) must be equal, "
                "or one of them 1",
                operation, left, right, back, a, b);
        }
        result[result.size() - back] = a == 1 ? b : a;
    }
    return result;
}

void require_shape(std::string_view operation, std::string_view what, const Shape& actual,
                   const Shape& expected) {
    const auto fits = [](Index size, Index wanted) { return wanted == -1 || size == wanted; };
    if (std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), fits)) return;
    std::vector<std::string> sizes;
    for (const Index size : expected) sizes.push_back(size == -1 ? "any" : std::to_string(size));
    throw Error("{}: {} is {}; it must be [{}]", operation, what, actual, fmt::join(sizes, ", "));
}

Shape with_size(Shape shape, int axis, Index size) {
    shape[resolve_axis("with_size", shape, axis)] = size;
    return shape;
}

}  // namespace heed
