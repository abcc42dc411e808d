#include "data/scripts.hpp"

#include <utf8proc.h>

#include "data/unicode.hpp"

namespace heed {
namespace {

bool is_han(char32_t c) {
    return (c >= 0x3400 && c <= 0x9FFF) || (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x3FFFF);
}

bool is_unspaced(char32_t c) {
    const bool kana = (c >= 0x3040 && c <= 0x30FF) || (c >= 0xFF66 && c <= 0xFF9F);
    const bool thai_to_burmese = c >= 0x0E00 && c <= 0x109F;  // with Lao and Tibetan between
    const bool khmer = c >= 0x1780 && c <= 0x17FF;
    return is_han(c) || kana || thai_to_burmese || khmer;
}

// A script's own marks, such as । and ،. Those that European languages share, such as « and ’, come before
// U+0370 or from U+2000 to U+206F, and 13a is the custom for them.
bool is_own_punctuation(char32_t c) {
    return c >= 0x370 && (c < 0x2000 || c > 0x206F) &&
           utf8proc_category_string(static_cast<utf8proc_int32_t>(c))[0] == 'P';
}

std::int64_t count_characters(std::string_view text, bool (*test)(char32_t)) {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < text.size();) count += test(next_code_point(text, i));
    return count;
}

}  // namespace

std::int64_t unspaced_characters(std::string_view text) { return count_characters(text, is_unspaced); }

std::string suitable_bleu_tokenizer(const std::vector<std::string>& references) {
    std::int64_t unspaced = 0, han = 0, spaces = 0, marks = 0;
    for (const std::string& text : references) {
        unspaced += unspaced_characters(text);
        han += count_characters(text, is_han);
        spaces += count_characters(text, is_space);
        marks += count_characters(text, is_own_punctuation);
    }
    if (unspaced > spaces) return 10 * han > 9 * unspaced ? "zh" : "char";
    return 4 * marks > std::ssize(references) ? "intl" : "13a";
}

}  // namespace heed
