#include "models/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "autograd/runtime/require.hpp"

namespace heed {
namespace {

// -infinity is a fine score for a token that must never come.
void require_drawable(const Tensor& scores, const SamplingOptions& options) {
    require_shape("chances", "the scores' shape", scores.shape(), {-1});
    const std::vector<double> o = scores.to_vector();
    if (std::none_of(o.begin(), o.end(), [](double score) { return std::isfinite(score); }) ||
        !std::all_of(o.begin(), o.end(), [](double score) { return score < INFINITY; })) {
        throw Error("chances: the scores hold NaN or infinity, or nothing finite");
    }
    detail::require_between("the temperature", options.temperature, 0, 1e6);
    detail::require_between("top_k", options.top_k, 0, INT32_MAX);
    detail::require_between("top_p", options.top_p, 0, 1);
}

}  // namespace

std::vector<double> chances(const Tensor& scores, const SamplingOptions& options) {
    require_drawable(scores, options);
    const std::vector<double> o = scores.to_vector();
    std::vector<TokenId> kept(o.size());  // the likeliest first
    std::iota(kept.begin(), kept.end(), 0);
    std::stable_sort(kept.begin(), kept.end(), [&](TokenId a, TokenId b) { return o[a] > o[b]; });
    const auto softmax_of_kept = [&] {
        std::vector<double> p(o.size());
        double total = p[kept[0]] = 1;
        for (std::size_t i = 1; i < kept.size(); ++i) {
            total += p[kept[i]] = std::exp((o[kept[i]] - o[kept[0]]) / options.temperature);
        }
        for (double& chance : p) chance /= total;
        return p;
    };

    const Index k = options.temperature == 0 ? 1 : options.top_k;
    if (k > 0 && k < std::ssize(kept)) kept.resize(k);

    std::vector<double> p = softmax_of_kept();
    if (options.top_p == 1) return p;
    std::size_t count = 1;
    for (double sum = p[kept[0]]; sum < options.top_p && count < kept.size(); ++count) sum += p[kept[count]];
    kept.resize(count);
    return softmax_of_kept();
}

// The chances lie end to end from 0 to 1, and a uniform number falls on one of them.
TokenId draw_token(const Tensor& scores, const SamplingOptions& options, Random& random) {
    std::vector<double> ends = chances(scores, options);
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const double point = random.uniform() * ends.back();
    return static_cast<TokenId>(std::upper_bound(ends.begin(), ends.end(), point) - ends.begin());
}

}  // namespace heed
