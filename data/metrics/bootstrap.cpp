#include "data/bootstrap.hpp"

#include <algorithm>

#include "autograd/error.hpp"
#include "autograd/random.hpp"

namespace heed {

ConfidenceInterval bootstrap_bleu(const std::vector<BleuStatistics>& sentences,
                                  const BootstrapOptions& options) {
    if (options.resamples < 1)
        throw Error("bootstrap: resamples is {}; it must be 1 or more", options.resamples);
    Random random(options.seed);
    std::vector<double> scores(options.resamples);
    for (double& score : scores) {
        BleuStatistics sum;
        for (std::size_t i = 0; i < sentences.size(); ++i)
            sum += sentences[random.below(std::ssize(sentences))];
        score = bleu_score(sum).score;
    }
    std::sort(scores.begin(), scores.end());
    const std::size_t tail = scores.size() / 40;  // 2.5% at each end
    return {.low = scores[tail], .high = scores[scores.size() - 1 - tail]};
}

}  // namespace heed
