#include "autograd/kernels/scores.hpp"

#include <algorithm>
#include <numeric>

#include "autograd/kernels/arrays.hpp"

namespace heed::kernels {

using namespace detail;

double log_sum_exp(std::span<float> scores) {
    const auto x = array(scores.data(), std::ssize(scores));
    const float largest = x.maxCoeff();
    const auto part = [=](const auto& piece) { return exp_below(piece, largest).sum(); };
    return largest + std::log(sum_in_pieces(scores.data(), x.size(), part));
}

// A heap holds the best so far, with the worst of them on top. Most blocks hold nothing better than that
// one, and a vectorised comparison dismisses them whole.
std::vector<std::int32_t> top_k(std::span<float> scores, Index k) {
    constexpr Index block = 128;
    const Index count = std::ssize(scores);
    const auto better = [&](Index a, Index b) {
        return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
    };
    std::vector<std::int32_t> best(std::min(k, count));
    std::iota(best.begin(), best.end(), 0);
    std::make_heap(best.begin(), best.end(), better);

    for (Index first = std::ssize(best); first < count; first += block) {
        const Index end = std::min(first + block, count);
        const float worst = scores[best.front()];
        int contenders = 0;
        for (Index i = first; i < end; ++i) contenders += scores[i] > worst;
        if (contenders == 0) continue;
        for (Index i = first; i < end; ++i) {
            if (scores[i] <= scores[best.front()]) continue;
            std::pop_heap(best.begin(), best.end(), better);
            best.back() = static_cast<std::int32_t>(i);
            std::push_heap(best.begin(), best.end(), better);
        }
    }
    return best;
}

}  // namespace heed::kernels
