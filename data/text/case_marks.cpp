#include "data/text/case_marks.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// No piece of a text is spelt so, because the tokeniser always cuts off "<".
constexpr const char *capital_mark = "<capital>￭", *upper_mark = "<upper>￭";

// The mark that turns the word's lower-case form back into the word, or "".
std::string mark_of(const std::string& word) {
    const std::string lower = to_lower(word);
    if (word == lower) return "";
    return word == capitalized(lower) ? capital_mark : word == to_upper(lower) ? upper_mark : "";
}

bool is_byte(const std::string& piece) { return piece.starts_with("￭<0x"); }

}  // namespace

TokenCounts without_case(const TokenCounts& words) {
    TokenCounts counts;
    for (const auto& [word, count] : words) counts[mark_of(word).empty() ? word : to_lower(word)] += count;
    return counts;
}

Vocabulary with_case_marks(const Vocabulary& vocabulary) {
    std::vector<std::string> tokens{capital_mark, upper_mark};
    tokens.insert(tokens.end(), vocabulary.tokens().begin() + reserved_ids, vocabulary.tokens().end());
    return Vocabulary(tokens);
}

std::vector<std::string> split_marking_case(const std::string& word, const Bpe& bpe,
                                            const Vocabulary& vocabulary) {
    if (const std::string mark = mark_of(word); !mark.empty()) {
        std::vector<std::string> pieces = bpe.split(to_lower(word), vocabulary);
        pieces.insert(pieces.begin(), mark);
        // A byte has no case, so a mark cannot apply to it.
        const auto end = mark == capital_mark ? pieces.begin() + 2 : pieces.end();
        if (std::none_of(pieces.begin(), end, is_byte)) return pieces;
    }
    return bpe.split(word, vocabulary);
}

std::vector<std::string> apply_case_marks(const std::vector<std::string>& pieces) {
    std::vector<std::string> cased;
    std::string previous;
    bool upper = false;
    for (const std::string& piece : pieces) {
        // The word goes on in pieces that join left, up to punctuation such as the apostrophe of 's.
        const bool goes_on = piece.starts_with(join_marker) && !piece.starts_with("￭’") &&
                             std::ispunct(static_cast<unsigned char>(piece[join_marker.size()])) == 0;
        upper = previous == upper_mark || (upper && goes_on);
        const bool capital = std::exchange(previous, piece) == capital_mark;
        if (piece == capital_mark || piece == upper_mark) continue;
        cased.push_back(piece.find('<') != piece.npos ? piece
                        : upper                       ? to_upper(piece)
                        : capital                     ? capitalized(piece)
                                                      : piece);
    }
    return cased;
}

}  // namespace heed::detail
