// Softmax and cross-entropy.
#include <limits>

#include "autograd/kernels/reduce.hpp"
#include "autograd/ops.hpp"

namespace heed {
namespace {

// Subtracting each line's largest value leaves softmax unchanged, and keeps exp from overflowing.
Tensor shifted(std::string_view operation, const Tensor& x, int axis) {
    const Shape lines = with_size(x.shape(), resolve_axis(operation, x.shape(), axis), 1);
    return x.detach() - kernels::max_to(x, lines);
}

}  // namespace

Tensor softmax(const Tensor& x, int axis) {
    const Tensor e = exp(shifted("softmax", x, axis));
    const Tensor y = e / sum(e, axis, /*keep_axis=*/true);
    return record("softmax", y, {x}, [y, axis](const Tensor& grad, Gradients& to) {
        // dy_i/dx_j = y_i ([i = j] - y_j)
        to[0] += y * (grad - sum(grad * y, axis, /*keep_axis=*/true));
    });
}

void require_mask(std::string_view operation, const Tensor& mask) {
    if (!mask.defined()) return;
    for (const double value : mask.to_vector()) {
        if (value >= 0) continue;
        throw Error(
            "{}: the mask holds {}. A mask is 1 where a position is used and 0 where it is hidden; it is not "
            "added to the scores. For a mask of 0 and -infinity, give equal(mask, 0)",
            operation, value);
    }
}

Tensor masked_softmax(const Tensor& x, const Tensor& mask, int axis) {
    require_mask("masked_softmax", mask);
    if (!broadcasts_to(mask.shape(), x.shape())) {
        throw Error("masked_softmax: the mask is {}; it must broadcast to the input, {}", mask.shape(),
                    x.shape());
    }
    // Not minus infinity, which would turn a fully masked line into NaN.
    constexpr double lowest = std::numeric_limits<float>::lowest();
    return where(mask, softmax(where(mask, x, lowest), axis), 0);
}

Tensor log_softmax(const Tensor& x, int axis) {
    const Tensor z = shifted("log_softmax", x, axis);
    const Tensor y = z - log(sum(exp(z), axis, /*keep_axis=*/true));
    return record("log_softmax", y, {x}, [y, axis](const Tensor& grad, Gradients& to) {
        // dy_i/dx_j = [i = j] - softmax(x)_j
        to[0] += grad - exp(y) * sum(grad, axis, /*keep_axis=*/true);
    });
}

Tensor cross_entropy(const Tensor& scores, const Tensor& targets, const CrossEntropyOptions& options) {
    const double smoothing = options.label_smoothing;
    if (!(smoothing >= 0 && smoothing <= 1)) {
        throw Error("cross_entropy: label smoothing is {}; it must be from 0 to 1", smoothing);
    }
    if (scores.rank() == 0)
        throw Error("cross_entropy: the scores are a scalar; they must be [..., classes]");
    require_shape("cross_entropy", "the shape of the targets", targets.shape(),
                  {scores.shape().begin(), scores.shape().end() - 1});
    const Tensor counted = options.ignore_id ? 1 - equal(targets, *options.ignore_id)
                                             : Tensor::ones(targets.shape(), DType::int32);
    const Tensor ids = where(counted, targets, 0);
    require_ids("cross_entropy", ids, scores.size(-1));

    const Tensor log_probabilities = log_softmax(scores);
    Tensor losses = -pick(log_probabilities, ids);
    if (smoothing > 0) losses = (1 - smoothing) * losses - smoothing * mean(log_probabilities, -1);
    losses = where(counted, losses, 0);

    if (options.reduction == Reduction::none) return losses;
    if (options.reduction == Reduction::sum) return sum(losses);
    return sum(losses) / std::max(sum(counted).item(), 1.0);
}

}  // namespace heed
