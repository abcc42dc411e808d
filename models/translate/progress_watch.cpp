#include "models/translate/progress_watch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heed::detail {

// The best guess that looks at nothing is the mean of the smoothed targets, and its loss is their entropy.
ProgressWatch::ProgressWatch(const std::vector<Example>& examples, Index target_words,
                             double label_smoothing) {
    std::vector<double> counts(target_words);
    for (const Example& example : examples) {
        for (const TokenId id : example.target) ++counts[id];
        ++counts[end_id];
    }
    const double tokens = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (const double count : counts) {
        const double q = (1 - label_smoothing) * count / tokens + label_smoothing / target_words;
        if (q > 0) frequencies_loss_ -= q * std::log(q);
    }
}

std::optional<std::string> ProgressWatch::after_step(Index step, Index total_steps, double loss) {
    mean_loss_ = 0.9 * mean_loss_.value_or(loss) + 0.1 * loss;
    steps_near_ = *mean_loss_ > 0.95 * frequencies_loss_ ? steps_near_ + 1 : 0;
    // Every model passes through this level, some slowly.
    const Index patience = step == total_steps ? 100 : std::clamp<Index>(total_steps / 4, 200, 2000);
    if (warned_ || steps_near_ < patience) return std::nullopt;
    warned_ = true;
    return fmt::format(
        "for {} steps the loss ({:.2f}) has been little or no better than word frequencies alone give "
        "({:.2f}), so the model is hardly using its inputs. Try another learning rate, and have `check` look "
        "for saturated layers",
        steps_near_, *mean_loss_, frequencies_loss_);
}

}  // namespace heed::detail
