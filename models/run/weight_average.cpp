#include "models/run/weight_average.hpp"

#include <algorithm>

#include "autograd/kernels/dispatch.hpp"

namespace heed::detail {

Weights copy_of(const Weights& weights) {
    Weights copy;
    for (const auto& [name, tensor] : weights) copy.push_back({name, tensor.detach().clone()});
    return copy;
}

void swap_values(const Weights& some, const Weights& others) {
    for (std::size_t p = 0; p < some.size(); ++p) {
        const std::span<std::byte> bytes = some[p].tensor.bytes();
        std::swap_ranges(bytes.begin(), bytes.end(), others[p].tensor.bytes().begin());
    }
}

void add_to_mean(const Weights& mean, const Weights& weights, Index count) {
    for (std::size_t p = 0; p < mean.size(); ++p) {
        if (!weights[p].tensor.requires_grad()) continue;  // frozen: even rounding must not move it
        kernels::detail::for_float_type(mean[p].tensor.dtype(), [&]<typename T>(T) {
            const std::span<T> m = mean[p].tensor.values<T>(), w = weights[p].tensor.values<T>();
            const T share = T(1) / count;
            for (std::size_t i = 0; i < m.size(); ++i) m[i] = (1 - share) * m[i] + share * w[i];
        });
    }
}

}  // namespace heed::detail
