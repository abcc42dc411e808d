#include "data/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "autograd/error.hpp"

namespace heed {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The length in bytes of the first code point, or a negative number if it is not UTF-8.
std::ptrdiff_t decode(std::string_view text, utf8proc_int32_t& code_point) {
    code_point = bytes_of(text)[0];
    return code_point < 0x80 ? 1 : utf8proc_iterate(bytes_of(text), std::ssize(text), &code_point);
}

bool is_mark(char32_t code_point) {
    return utf8proc_category_string(static_cast<utf8proc_int32_t>(code_point))[0] == 'M';
}

// Form C, or form KC with UTF8PROC_COMPAT.
std::string normal_form(std::string_view text, int options = 0) {
    utf8proc_uint8_t* composed = nullptr;
    const auto length =
        utf8proc_map(bytes_of(text), std::ssize(text), &composed,
                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
    const std::unique_ptr<void, void (*)(void*)> owner(composed, std::free);
    if (length < 0) throw Error("compose_accents: {}", utf8proc_errmsg(length));
    return {composed, composed + length};
}

}  // namespace

std::size_t find_invalid_utf8(std::string_view text) {
    for (std::size_t i = 0; i < text.size();) {
        utf8proc_int32_t ignored = 0;
        const std::ptrdiff_t length = decode(text.substr(i), ignored);
        if (length < 0) return i;
        i += length;
    }
    return std::string_view::npos;
}

char32_t next_code_point(std::string_view text, std::size_t& position) {
    utf8proc_int32_t code_point = 0;
    const std::ptrdiff_t length = decode(text.substr(position), code_point);
    position += std::max<std::ptrdiff_t>(length, 1);
    return length < 0 ? U'\uFFFD' : static_cast<char32_t>(code_point);
}

void append_code_point(std::string& text, char32_t code_point) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string compose_accents(std::string_view text) {
    // Nothing below U+0300, whose first byte is 0xCC, composes. That spares most English and French lines.
    if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0xCC; })) {
        return std::string(text);
    }
    // Sorting a letter's marks takes quadratic time, so they go in groups of 30, more than any script needs.
    std::string composed;
    std::size_t begin = 0;
    int marks = 0;
    for (std::size_t end = 0; end < text.size();) {
        marks = is_mark(next_code_point(text, end)) ? marks + 1 : 0;
        if (marks < 30 && end < text.size()) continue;
        composed += normal_form(text.substr(begin, end - begin));
        begin = end;
        marks = 0;
    }
    return composed;
}

std::string normalize_typing(std::string_view text) {
    constexpr std::u32string_view apostrophes = U"’‘ʼ´`′", quotation_marks = U"“”„";
    std::string plain;
    // In Persian, Hindi or Khmer, invisible characters are part of the spelling.
    bool after_other_script = false;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        const char32_t character = next_code_point(text, end);
        const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
        const bool is_invisible = category == UTF8PROC_CATEGORY_CF;
        if (apostrophes.find(character) != apostrophes.npos) {
            plain += '\'';
        } else if (quotation_marks.find(character) != quotation_marks.npos) {
            plain += '"';
        } else if (character < 0x80 || category == UTF8PROC_CATEGORY_NO) {  // 10² is not 102
            plain += text.substr(begin, end - begin);
        } else if (!is_invisible || after_other_script) {
            plain += normal_form(text.substr(begin, end - begin), UTF8PROC_COMPAT);
        }
        after_other_script = category == UTF8PROC_CATEGORY_LO || (character > 0x400 && is_mark(character));
    }
    return plain;
}

std::string to_lower(std::string_view text) {
    std::string lower;
    lower.reserve(text.size());
    for (std::size_t i = 0; i < text.size();) {
        append_code_point(lower, utf8proc_tolower(static_cast<utf8proc_int32_t>(next_code_point(text, i))));
    }
    return lower;
}

std::string to_upper(std::string_view text) {
    std::string upper;
    for (std::size_t i = 0; i < text.size();)
        append_code_point(upper, utf8proc_toupper(static_cast<utf8proc_int32_t>(next_code_point(text, i))));
    return upper;
}

std::string capitalized(std::string_view text) {
    std::size_t second = 0;
    if (!text.empty()) next_code_point(text, second);
    return to_upper(text.substr(0, second)).append(text.substr(second));
}

bool is_space(char32_t code_point) {
    if (code_point < 0x80) {
        return (code_point >= U'\t' && code_point <= U'\r') || (code_point >= 0x1C && code_point <= U' ');
    }
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
    return code_point == 0x85 || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

std::string_view trim(std::string_view text) {
    for (std::size_t next = 0; !text.empty() && is_space(next_code_point(text, next)); next = 0) {
        text.remove_prefix(next);
    }
    while (!text.empty()) {
        std::size_t last = text.size() - 1;
        while (last > 0 && (text[last] & 0xC0) == 0x80) --last;  // 10xxxxxx continues a code point
        std::size_t end = last;
        if (!is_space(next_code_point(text, end)) || end != text.size()) break;
        text = text.substr(0, last);
    }
    return text;
}

}  // namespace heed
