// What sacreBLEU does to text before it counts, shared by BLEU and chrF.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace heed::detail {

std::string python_lower(std::string_view text);  // str.lower

// `tokenizer` is sacreBLEU's name for one: 13a, zh, intl, char or none.
std::vector<std::string> bleu_words(std::string_view text, const std::string& tokenizer);

// How often each run of n neighbouring tokens occurs.
using NgramCounts = std::unordered_map<std::string, std::int64_t>;
NgramCounts count_ngrams(const std::vector<std::string>& tokens, std::size_t n);

// The n-grams of `hypothesis` that `reference` has too, each counted no more often than it occurs there.
std::int64_t clipped_matches(const NgramCounts& hypothesis, const NgramCounts& reference);

// From a vector for each reference file to a vector for each sentence. The files must have `count` lines.
std::vector<std::vector<std::string>> references_by_sentence(
    const std::vector<std::vector<std::string>>& files, std::size_t count);

}  // namespace heed::detail
