#include "nn/losses.hpp"

namespace heed {
namespace {

Tensor targets_for(std::string_view loss, const Tensor& predictions, const Tensor& targets) {
    require_shape(loss, "the shape of the targets", targets.shape(), predictions.shape());
    return targets.to(predictions.dtype());
}

// A NaN is let through, to show up in the loss.
Tensor probabilities_only(std::string_view loss, std::string_view what, const Tensor& x) {
    for (const double value : x.to_vector()) {
        if (value < 0 || value > 1) throw Error("{}: {} is {:g}; it must be from 0 to 1", loss, what, value);
    }
    return x;
}

Tensor reduced(const Tensor& losses, Reduction reduction) {
    if (reduction == Reduction::none) return losses;
    return reduction == Reduction::sum ? sum(losses) : mean(losses);
}

}  // namespace

Tensor mean_squared_error(const Tensor& predictions, const Tensor& targets, Reduction reduction) {
    return reduced(pow(predictions - targets_for("mean_squared_error", predictions, targets), 2), reduction);
}

Tensor mean_absolute_error(const Tensor& predictions, const Tensor& targets, Reduction reduction) {
    return reduced(abs(predictions - targets_for("mean_absolute_error", predictions, targets)), reduction);
}

Tensor binary_cross_entropy(const Tensor& probabilities, const Tensor& targets, Reduction reduction) {
    constexpr std::string_view name = "binary_cross_entropy";
    const Tensor p = probabilities_only(name, "a probability", probabilities);
    const Tensor y = probabilities_only(name, "a target", targets_for(name, p, targets));

    // At p = 0 and 1 both the loss and its slope are infinite, so both are cut off, where PyTorch cuts them.
    const Tensor q = p.detach(), t = y.detach();
    const Tensor log_p = clamp(log(q), -100, 0), log_not_p = clamp(log(1 - q), -100, 0);
    const auto backward = [=](const Tensor& grad, Gradients& to) {
        if (to[0].needed()) to[0] += grad * (q - t) / clamp(q * (1 - q), 1e-12, 1);
        if (to[1].needed()) to[1] += grad * (log_not_p - log_p);
    };
    return reduced(record(name, -(t * log_p + (1 - t) * log_not_p), {p, y}, backward), reduction);
}

// -log p is softplus(-s), and -log(1 - p) is softplus(s).
Tensor binary_cross_entropy_with_logits(const Tensor& scores, const Tensor& targets, Reduction reduction) {
    constexpr std::string_view name = "binary_cross_entropy_with_logits";
    const Tensor y = probabilities_only(name, "a target", targets_for(name, scores, targets));
    return reduced(y * softplus(-scores) + (1 - y) * softplus(scores), reduction);
}

Tensor categorical_cross_entropy(const Tensor& scores, const Tensor& targets, Reduction reduction) {
    constexpr std::string_view name = "categorical_cross_entropy";
    if (targets.dtype() == DType::int32 && targets.rank() + 1 == scores.rank()) {
        throw Error("{}: the targets are class ids; call cross_entropy(scores, ids)", name);
    }
    const Tensor y = probabilities_only(name, "a target", targets_for(name, scores, targets));
    const Tensor terms = where(y, y * log_softmax(scores), 0);  // 0 log 0 is 0
    return reduced(-sum(terms, /*axis=*/-1), reduction);
}

double accuracy(const Tensor& scores, const Tensor& targets) {
    const Tensor chosen = argmax(scores);
    if (scores.size(-1) == 1)
        throw Error("accuracy: there is one score for each example; compare `scores > 0` with the targets");
    require_shape("accuracy", "the shape of the targets", targets.shape(), chosen.shape());
    require_ids("accuracy", targets, scores.size(-1));
    return sum(equal(chosen, targets)).item() / targets.size();
}

}  // namespace heed
