#include "data/metrics/bleu_text.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "autograd/error.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// Marks, modifiers and the punctuation found inside words, which Unicode's case rules look past.
bool is_case_ignorable(char32_t character) {
    const std::string_view category = utf8proc_category_string(static_cast<utf8proc_int32_t>(character));
    return category == "Mn" || category == "Me" || category == "Cf" || category == "Lm" || category == "Sk" ||
           std::u32string_view(
               U"'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A")
                   .find(character) != std::u32string_view::npos;
}

bool is_cased(char32_t character) {
    const auto code = static_cast<utf8proc_int32_t>(character);
    const std::string_view category = utf8proc_category_string(code);
    return category == "Lu" || category == "Ll" || category == "Lt" || character == U'ª' ||
           character == U'º' || utf8proc_tolower(code) != utf8proc_toupper(code);
}

bool cased_follows(std::string_view text, std::size_t position) {
    while (position < text.size()) {
        const char32_t character = next_code_point(text, position);
        if (!is_case_ignorable(character)) return is_cased(character);
    }
    return false;
}

}  // namespace

// Python departs from the one-to-one mapping twice: İ keeps its dot, and a Σ that ends a word becomes ς.
std::string python_lower(std::string_view text) {
    std::string prepared;
    bool after_cased = false;
    for (std::size_t i = 0; i < text.size();) {
        const std::size_t begin = i;
        const char32_t character = next_code_point(text, i);
        if (character == U'İ') {
            prepared += "i\u0307";
        } else if (character == U'Σ' && after_cased && !cased_follows(text, i)) {
            prepared += "ς";
        } else {
            prepared += text.substr(begin, i - begin);
        }
        if (!is_case_ignorable(character)) after_cased = is_cased(character);
    }
    return to_lower(prepared);
}

NgramCounts count_ngrams(const std::vector<std::string>& tokens, std::size_t n) {
    NgramCounts counts;
    for (std::size_t begin = 0; begin + n <= tokens.size(); ++begin) {
        std::string ngram = tokens[begin];
        for (std::size_t i = 1; i < n; ++i) ngram.append(" ").append(tokens[begin + i]);
        ++counts[ngram];
    }
    return counts;
}

std::int64_t clipped_matches(const NgramCounts& hypothesis, const NgramCounts& reference) {
    std::int64_t matches = 0;
    for (const auto& [ngram, count] : hypothesis) {
        const auto found = reference.find(ngram);
        if (found != reference.end()) matches += std::min(count, found->second);
    }
    return matches;
}

std::vector<std::vector<std::string>> references_by_sentence(
    const std::vector<std::vector<std::string>>& files, std::size_t count) {
    if (files.empty()) throw Error("there are no references to score against");
    std::vector<std::vector<std::string>> sentences(count);
    for (std::size_t k = 0; k < files.size(); ++k) {
        if (files[k].size() != count) {
            throw Error("there are {} hypotheses, but reference {} has {} lines", count, k + 1,
                        files[k].size());
        }
        for (std::size_t i = 0; i < count; ++i) sentences[i].push_back(files[k][i]);
    }
    return sentences;
}

}  // namespace heed::detail
