// sacreBLEU's tokenisers. Each puts spaces around some characters, and then splits at white space.
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "autograd/error.hpp"
#include "data/metrics/bleu_text.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

using Test = bool (*)(char32_t);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
        result.append(text.substr(0, found)).append(to);
        text.remove_prefix(found + from.size());
    }
    return result.append(text);
}

std::string isolate_each(std::string_view text, Test test) {
    std::string result;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        const std::string_view space = test(next_code_point(text, end)) ? " " : "";
        result.append(space).append(text.substr(begin, end - begin)).append(space);
    }
    return result;
}

// Puts spaces around one character of each matching pair. As in a regular expression, pairs never overlap.
enum class Isolate { first, second };
std::string isolate(Isolate which, std::string_view text, Test first, Test second) {
    std::string result;
    for (std::size_t begin = 0, middle = 0; begin < text.size(); begin = middle) {
        const bool opens = first(next_code_point(text, middle));
        const std::string_view left = text.substr(begin, middle - begin);
        std::size_t end = middle;
        if (opens && end < text.size() && second(next_code_point(text, end))) {
            result.append(which == Isolate::first ? " " : "").append(left).append(" ");
            result.append(text.substr(middle, end - middle)).append(which == Isolate::second ? " " : "");
            middle = end;
        } else {
            result += left;
        }
    }
    return result;
}

bool is_digit(char32_t c) { return c >= U'0' && c <= U'9'; }
bool is_not_digit(char32_t c) { return !is_digit(c); }
bool is_point(char32_t c) { return c == U'.' || c == U','; }
bool is_dash(char32_t c) { return c == U'-'; }

bool is_ascii_symbol(char32_t c) {  // all but ' , - .
    return std::u32string_view(U"!\"#$%&()*+/:;<=>?@[\\]^_`{|}~").find(c) != std::u32string_view::npos;
}

char category_of(char32_t c) { return utf8proc_category_string(static_cast<utf8proc_int32_t>(c))[0]; }
bool is_not_number(char32_t c) { return category_of(c) != 'N'; }
bool is_punctuation(char32_t c) { return category_of(c) == 'P'; }
bool is_symbol(char32_t c) { return category_of(c) == 'S'; }

// The first range is a slip of sacreBLEU's, which meant the ideographs from U+20000. Equal scores need it.
bool counts_as_chinese(char32_t c) {
    constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0x2001, 0x2A6D},
                                                                          {0x2E80, 0x2FDF},
                                                                          {0x2FF0, 0x303F},
                                                                          {0x3100, 0x312F},
                                                                          {0x31A0, 0x31EF},
                                                                          {0x3200, 0x4DB5},
                                                                          {0x4E00, 0x9FBB},
                                                                          {0xF900, 0xFA2D},
                                                                          {0xFA30, 0xFA6A},
                                                                          {0xFA70, 0xFAD9},
                                                                          {0xFE10, 0xFE1F},
                                                                          {0xFE30, 0xFE4F},
                                                                          {0xFF00, 0xFFEF}});
    return std::any_of(ranges.begin(), ranges.end(),
                       [&](auto range) { return range.first <= c && c <= range.second; });
}

std::string with_ascii_apart(std::string_view text) {
    std::string line = isolate_each(text, is_ascii_symbol);
    line = isolate(Isolate::second, line, is_not_digit, is_point);
    line = isolate(Isolate::first, line, is_point, is_not_digit);
    return isolate(Isolate::second, line, is_digit, is_dash);
}

// The tokeniser of mteval-v13a.
std::string spaced_as_13a(std::string_view text) {
    std::string line = replace_all(replace_all(trim(text), "<skipped>", ""), "-\n", "");
    line = replace_all(replace_all(line, "&quot;", "\""), "&amp;", "&");
    line = replace_all(replace_all(line, "&lt;", "<"), "&gt;", ">");
    return with_ascii_apart(" " + line + " ");
}

// That of mteval-v14. White space at the start counts, as in " .5"; at the end it does not.
std::string spaced_as_international(std::string_view text) {
    const std::string_view inner = trim(text);
    std::string line(text.data(), inner.data() + inner.size());
    line = isolate(Isolate::second, line, is_not_number, is_punctuation);
    line = isolate(Isolate::first, line, is_punctuation, is_not_number);
    return isolate_each(line, is_symbol);
}

}  // namespace

std::vector<std::string> bleu_words(std::string_view text, const std::string& tokenizer) {
    if (tokenizer == "13a") return split_at_spaces(spaced_as_13a(text));
    if (tokenizer == "zh")
        return split_at_spaces(with_ascii_apart(isolate_each(trim(text), counts_as_chinese)));
    if (tokenizer == "intl") return split_at_spaces(spaced_as_international(text));
    if (tokenizer == "char") return split_at_spaces(isolate_each(text, [](char32_t) { return true; }));
    if (tokenizer == "none") return split_at_spaces(text);
    throw Error("BLEU: tokenize is \"{}\"; it must be 13a, zh, intl, char or none", tokenizer);
}

}  // namespace heed::detail
