// Sorting finds the indices, which have no gradient. Each value's gradient goes back to where that value
// stood.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "autograd/ops.hpp"

namespace heed {
namespace {

// The indices of the first k values of each line, in order.
Tensor first_indices(const Tensor& x, Index k, int axis, bool descending) {
    const Tensor lines = transpose(x.detach().to(DType::float64), axis, -1);
    const Tensor result = Tensor::empty(with_size(lines.shape(), -1, k), DType::int32);
    std::vector<std::int32_t> order(x.size(axis));
    for (Index line = 0; line * k < result.size(); ++line) {
        const double* const value = &lines.values<double>()[line * order.size()];
        const auto comes_first = [&](std::int32_t i, std::int32_t j) {
            const std::pair a(std::isnan(value[i]), value[i]), b(std::isnan(value[j]), value[j]);
            return a < b ? !descending : b < a ? descending : i < j;
        };
        std::iota(order.begin(), order.end(), 0);
        std::partial_sort(order.begin(), order.begin() + k, order.end(), comes_first);
        std::copy_n(order.begin(), k, &result.values<std::int32_t>()[line * k]);
    }
    return transpose(result, axis, -1);
}

}  // namespace

Sorted topk(const Tensor& x, Index k, int axis, bool largest) {
    const Index size = x.size(resolve_axis("topk", x.shape(), axis));
    if (k < 0 || k > size)
        throw Error("topk: k is {}, but axis {} of {} has {} values", k, axis, x.shape(), size);
    const Tensor indices = first_indices(x, k, axis, largest);
    return {.values = take_along_dim(x, indices, axis), .indices = indices};
}

Sorted sort(const Tensor& x, int axis, bool descending) {
    return topk(x, x.size(resolve_axis("sort", x.shape(), axis)), axis, descending);
}

Tensor argsort(const Tensor& x, int axis, bool descending) {
    return sort(x.detach(), axis, descending).indices;
}

}  // namespace heed
