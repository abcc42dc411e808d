// Shapes, axes and the broadcasting rule.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace heed {

using Index = std::int64_t;
using Indices = std::vector<Index>;

// The size of each axis; {} is a scalar. It is a vector that can be printed.
struct Shape : Indices {
    using Indices::Indices;
    Shape(Indices sizes) : Indices(std::move(sizes)) {}
};

std::string to_string(const Shape& shape);  // "[3, 4]"
std::ostream& operator<<(std::ostream& stream, const Shape& shape);

// One axis or several: 1, or {0, 2}.
struct Axes : std::vector<int> {
    Axes(int axis) : vector{axis} {}
    Axes(std::same_as<bool> auto) = delete;  // var(x, false) would mean axis 0
    Axes(std::initializer_list<int> axes) : vector(axes) {}
    Axes(std::vector<int> axes) : vector(std::move(axes)) {}
};

// The product of the sizes. Refuses negative sizes and more than 2^40 elements.
Index element_count(const Shape& shape);

// Whether repeating along missing axes and axes of size 1 turns `shape` into `target`.
bool broadcasts_to(const Shape& shape, const Shape& target);

// In these functions `operation` is the name that an error message starts with.

// Turns an axis that may count from the end (-1 is the last) into one that counts from 0.
int resolve_axis(std::string_view operation, const Shape& shape, int axis);

// Lines two shapes up at their last axes. Each pair of sizes must be equal, or one of them 1.
Shape broadcast_shapes(std::string_view operation, const Shape& left, const Shape& right);

// Throws unless `actual` is `expected`, in which -1 stands for any size.
void require_shape(std::string_view operation, std::string_view what, const Shape& actual,
                   const Shape& expected);

// A copy of `shape` with another size on one axis.
Shape with_size(Shape shape, int axis, Index size);

}  // namespace heed

// Lets fmt::print("{}", x.shape()) work.
template <>
struct fmt::formatter<heed::Shape> : fmt::formatter<fmt::string_view> {
    auto format(const heed::Shape& shape, fmt::format_context& context) const {
        return fmt::formatter<fmt::string_view>::format(heed::to_string(shape), context);
    }
};
