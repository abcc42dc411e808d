#include "nn/positions.hpp"

#include <cmath>

#include "autograd/kernels/transformer.hpp"

namespace heed {

Tensor sinusoidal_positions(Index first, Index count, Index width, DType dtype) {
    std::vector<double> waves(element_count({count, width}));
    for (Index k = 0; k < width; ++k) {
        const double frequency = std::pow(10000.0, -static_cast<double>(k - k % 2) / width);
        for (Index t = 0; t < count; ++t) {
            const double angle = (first + t) * frequency;
            waves[t * width + k] = k % 2 == 0 ? std::sin(angle) : std::cos(angle);
        }
    }
    return Tensor::from(waves, {count, 1, width}, dtype);
}

Tensor rotate_by_position(const Tensor& x, Index first) {
    if (x.rank() < 2 || x.size(-1) % 2 != 0) {
        throw Error("rotate_by_position: the input is {}; it must be [..., time, size], with an even size",
                    x.shape());
    }
    const Index time = x.size(-2), size = x.size(-1);
    const Tensor waves = reshape(sinusoidal_positions(first, time, size, x.dtype()), {time, size / 2, 2});
    const Tensor both = permute(waves, {2, 0, 1}), sine = both[0], cosine = both[1];  // [time, size / 2]
    if (x.dtype() == DType::float32) {  // The kernel computes the formula below. Its derivative turns back.
        return record(
            "rotate_by_position", kernels::rotate(x, sine, cosine), {x},
            [=](const Tensor& grad, Gradients& to) { to[0] += kernels::rotate(grad, -sine, cosine); });
    }
    const std::vector<Tensor> halves = chunk(x, 2);
    const Tensor &a = halves[0], &b = halves[1];
    return concatenate({a * cosine - b * sine, a * sine + b * cosine});
}

}  // namespace heed
