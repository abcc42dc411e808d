// Data augmentation: training pairs as people might type them, and with names and numbers that are new.
#pragma once

#include <cstdint>
#include <vector>

#include "data/pair.hpp"

namespace heed {

// Each of these happens to a pair with probability `share`: its names and numbers are replaced on both sides,
// so that only copying can get them right; other pairs are joined to it; its source is typed in another way.
// Single words, with the translations that short pairs suggest, are added at the end.
std::vector<SentencePair> vary_pairs(const std::vector<SentencePair>& pairs, double share,
                                     std::uint64_t seed = 1);

}  // namespace heed
