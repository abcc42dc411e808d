// Seeded splits of a corpus. All translations of one source sentence go to the same part: a split by line
// would test a model on sentences that it was trained on.
#pragma once

#include <cstdint>
#include <vector>

#include "data/pair.hpp"

namespace heed {

// Each part keeps the corpus's order.
struct Split {
    std::vector<SentencePair> train{}, valid{}, test{};
};

struct SplitOptions {
    // Below 1, a share of the pairs; from 1 up, a number of pairs; 0 leaves the part empty.
    double valid{0.05};
    double test{0.05};
    std::uint64_t seed{1};
};

// Sources that differ only in letter case or white space count as one. A part may exceed its size by the
// other translations of its last source. Throws if a part that was asked for, or `train`, would be empty.
Split split_corpus(std::vector<SentencePair> pairs, const SplitOptions& options = {});

// How many of the `tested` pairs have a source that, in that same sense, is a source of `trained` too.
std::int64_t count_seen_sources(const std::vector<SentencePair>& tested,
                                const std::vector<SentencePair>& trained);

inline constexpr std::int64_t max_held_out = 300;

// Validation pairs for a run that was given none: a twentieth of the corpus, up to max_held_out. `test` stays
// empty, and so does `valid` when the corpus is too small to spare any (under 20 pairs, or one source).
// `held` receives, for each pair, whether it was held out.
Split hold_out(std::vector<SentencePair> pairs, std::uint64_t seed = 1, std::vector<bool>* held = nullptr);

}  // namespace heed
