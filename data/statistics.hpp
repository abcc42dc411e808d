// What is worth knowing about a corpus before training on it: lengths, vocabulary coverage and repeats.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "data/pair.hpp"

namespace heed {

// What a vocabulary of the commonest `words` words would cover.
struct Coverage {
    std::int64_t words{};
    double share{};  // of the running tokens, from 0 to 1
};

// One language's half of a corpus. Lengths are in tokens.
struct SideStatistics {
    std::int64_t tokens{};
    std::int64_t words{};  // distinct tokens
    std::int64_t words_seen_once{};
    std::int64_t shortest{}, median{}, percentile_95{}, longest{};
    double mean{};
    std::vector<Coverage> coverage{};  // at 1,000, 2,000, 5,000, 10,000, 30,000 words, if below `words`
    std::int64_t repeats{};            // sentences equal to an earlier one
};

struct CorpusStatistics {
    std::int64_t pairs{};
    std::int64_t repeated_pairs{};  // equal to an earlier pair
    std::int64_t untranslated{};    // the target equals the source
    std::int64_t too_long{};        // more than max_length tokens on either side
    SideStatistics source{}, target{};
};

using Tokenize = std::function<std::vector<std::string>(std::string_view sentence)>;

CorpusStatistics corpus_statistics(const std::vector<SentencePair>& pairs, const Tokenize& tokenize,
                                   std::int64_t max_length = 50);

}  // namespace heed
