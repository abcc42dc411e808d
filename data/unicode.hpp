// The little Unicode that Heed needs, on UTF-8 strings, through utf8proc.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace heed {

// The offset of the first byte that is not UTF-8, or std::string_view::npos.
std::size_t find_invalid_utf8(std::string_view text);

// The code point at `position`, which moves past it. A byte that is not UTF-8 reads as U+FFFD.
//     for (std::size_t i = 0; i < text.size();) use(next_code_point(text, i));
char32_t next_code_point(std::string_view text, std::size_t& position);
void append_code_point(std::string& text, char32_t code_point);

// Normal form C: "e" followed by a combining acute accent becomes the one character "é".
std::string compose_accents(std::string_view text);

// One spelling for what is typed in several ways. Ligatures and full-width letters become plain ones (normal
// form KC), apostrophes and quotation marks become ' and ", and invisible characters go.
std::string normalize_typing(std::string_view text);

// These go code point by code point.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string capitalized(std::string_view text);  // only the first changes

// What Python's str.split() splits at: ASCII and no-break spaces, U+001C to U+001F, U+0085, U+2028...
bool is_space(char32_t code_point);
std::string_view trim(std::string_view text);  // without is_space characters at either end

}  // namespace heed
