// Letter case as a token before the word, so that "cat", "Cat" and "CAT" share their pieces.
#pragma once

#include "data/bpe.hpp"

namespace heed::detail {

// A word of mixed case, such as "iPhone", stays as it is in all of these.
TokenCounts without_case(const TokenCounts& words);
Vocabulary with_case_marks(const Vocabulary& vocabulary);
std::vector<std::string> split_marking_case(const std::string& word, const Bpe& bpe,
                                            const Vocabulary& vocabulary);

// Removes the marks, and gives the pieces after them their capitals.
std::vector<std::string> apply_case_marks(const std::vector<std::string>& pieces);

}  // namespace heed::detail
