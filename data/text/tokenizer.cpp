#include "data/tokenizer.hpp"

#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "autograd/error.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

// Stands for a join marker that was in the text itself. No other token can be spelt so: "<" is always cut
// off.
constexpr std::string_view escaped_marker = "<marker>";

// English endings take the apostrophe (dog 's, don 't). Elsewhere the word before it does (l' homme).
constexpr std::array<std::string_view, 7> english_endings{"s", "t", "d", "m", "re", "ve", "ll"};

// Text that went through the Moses tokeniser has these in place of single characters.
constexpr std::array<std::string_view, 5> entities{"&apos;", "&quot;", "&amp;", "&lt;", "&gt;"};

enum class Kind { word, ending, punctuation };

struct Span {
    std::size_t begin{}, end{};  // byte offsets
    Kind kind{};
};

void require_utf8(std::string_view text) {
    const std::size_t bad = find_invalid_utf8(text);
    if (bad != std::string_view::npos) throw Error("tokenize: byte {} of the text is not UTF-8", bad + 1);
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Letters, combining marks and numbers, which utf8proc lists one after another.
bool is_word_character(char32_t character) {
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

// Where the word that starts at `begin` ends: at `begin` if there is none. 3,5 and 1.000 are one word each.
std::size_t end_of_word(std::string_view text, std::size_t begin) {
    std::size_t end = begin;
    for (std::size_t next = begin; next < text.size(); end = next) {
        const char32_t character = next_code_point(text, next);
        const bool in_number = (character == U'.' || character == U',') && end > begin &&
                               next < text.size() && is_digit(text[end - 1]) && is_digit(text[next]);
        if (!is_word_character(character) && !in_number) break;
    }
    return end;
}

// Where the word after an apostrophe at `position` lies. The span is empty unless both are there.
Span word_after_apostrophe(std::string_view text, std::size_t position) {
    if (position == text.size()) return {};
    const char32_t character = next_code_point(text, position);
    if (character != U'\'' && character != U'’') return {};
    const std::size_t end = end_of_word(text, position);
    const std::string word = to_lower(text.substr(position, end - position));
    const bool is_ending =
        std::find(english_endings.begin(), english_endings.end(), word) != english_endings.end();
    return {position, end, is_ending ? Kind::ending : Kind::word};
}

// The token that starts at `begin`, which is not a space.
Span next_span(std::string_view text, std::size_t begin, bool follows_word) {
    std::size_t end = end_of_word(text, begin);
    if (end > begin) {
        const Span after = word_after_apostrophe(text, end);
        const bool is_elided = after.end > after.begin && after.kind == Kind::word;
        return {begin, is_elided ? after.begin : end, Kind::word};
    }
    if (follows_word) {
        const Span after = word_after_apostrophe(text, begin);
        if (after.kind == Kind::ending) return {begin, after.end, Kind::ending};
    }
    for (const std::string_view entity : entities) {
        if (text.substr(begin).starts_with(entity)) return {begin, begin + entity.size(), Kind::punctuation};
    }
    if (next_code_point(text, end) == U'.') {
        while (end < text.size() && text[end] == '.') ++end;  // an ellipsis
    }
    return {begin, end, Kind::punctuation};
}

}  // namespace

std::vector<std::string> tokenize(std::string_view text) {
    require_utf8(text);
    const std::string line = single_spaced(compose_accents(text));

    std::vector<TokenParts> parts;
    Span previous;
    for (std::size_t begin = 0; begin < line.size(); begin = previous.end) {
        const bool after_space = line[begin] == ' ';
        const bool touches = begin > 0 && !after_space;
        const Span span =
            next_span(line, after_space ? begin + 1 : begin, touches && previous.kind == Kind::word);
        // Where two tokens touch, the second takes the marker, unless it is a word.
        if (touches && span.kind == Kind::word) parts.back().joins_right = true;
        parts.push_back({.text = line.substr(span.begin, span.end - span.begin),
                         .joins_left = touches && span.kind != Kind::word});
        previous = span;
    }

    std::vector<std::string> tokens(parts.size());
    std::transform(parts.begin(), parts.end(), tokens.begin(), spell_token);
    return tokens;
}

std::string detokenize(const std::vector<std::string>& tokens) {
    std::string text;
    bool joined = true;
    for (const std::string& token : tokens) {
        const TokenParts parts = parse_token(token);
        if (!joined && !parts.joins_left) text += ' ';
        text += parts.text;
        joined = parts.joins_right;
    }
    return text;
}

std::string single_spaced(std::string_view text) {
    std::string line;
    line.reserve(text.size());
    for (std::size_t i = 0; i < text.size();) {
        const char32_t character = next_code_point(text, i);
        const bool is_control = character < 0x20 || (character >= 0x7F && character <= 0x9F);
        if (!is_control && !is_space(character)) {
            append_code_point(line, character);
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';
        }
    }
    if (line.ends_with(' ')) line.pop_back();
    return line;
}

std::vector<std::string> split_at_spaces(std::string_view text) {
    require_utf8(text);
    std::vector<std::string> tokens;
    bool in_token = false;
    for (std::size_t i = 0; i < text.size();) {
        const char32_t character = next_code_point(text, i);
        const bool was_in_token = std::exchange(in_token, !is_space(character));
        if (in_token && !was_in_token) tokens.emplace_back();
        if (in_token) append_code_point(tokens.back(), character);
    }
    return tokens;
}

std::string join_with_spaces(const std::vector<std::string>& tokens) {
    return fmt::format("{}", fmt::join(tokens, " "));
}

TokenParts parse_token(std::string_view token) {
    const bool joins_left = token.starts_with(join_marker);
    if (joins_left) token.remove_prefix(join_marker.size());
    const bool joins_right = token.ends_with(join_marker);
    if (joins_right) token.remove_suffix(join_marker.size());
    return {std::string(token == escaped_marker ? join_marker : token), joins_left, joins_right};
}

std::string spell_token(const TokenParts& parts) {
    std::string token;
    if (parts.joins_left) token += join_marker;
    token += parts.text == join_marker ? escaped_marker : std::string_view(parts.text);
    if (parts.joins_right) token += join_marker;
    return token;
}

}  // namespace heed
