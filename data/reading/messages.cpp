#include "data/reading/messages.hpp"

#include <algorithm>

#include "autograd/error.hpp"
#include "data/unicode.hpp"

namespace heed::detail {

std::string harmless(std::string_view text) {
    std::string shown;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t c = next_code_point(text, at);
        append_code_point(shown, c < 0x20 || (c >= 0x7F && c < 0xA0) ? U' ' : c);
    }
    return shown;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t shown_bytes = 40;
    std::size_t end = 0;
    while (end < std::min(text.size(), shown_bytes)) next_code_point(text, end);
    return fmt::format("\"{}{}\"", harmless(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string list_columns(const std::vector<std::string>& names) {
    constexpr std::size_t shown_columns = 12;
    std::string list;
    for (std::size_t i = 0; i < std::min(names.size(), shown_columns); ++i) {
        list += fmt::format("{}{} {}", i == 0 ? "" : ", ", i + 1, excerpt(names[i]));
    }
    return names.size() > shown_columns ? list + ", ..." : list;
}

std::string header_note(std::int64_t line, const std::vector<std::string>& names,
                        const TableOptions& options) {
    return fmt::format("line {} is a header: {}{}", line, list_columns(names),
                       options.advice("; --no-header reads it as a pair"));
}

std::string sides_note(std::string_view source, std::string_view target) {
    return fmt::format("the source is {} and the target {}; --columns chooses otherwise", source, target);
}

void refuse_workbook(const std::string& file) {
    throw Error("{} is a workbook or an office document, not text; save it as CSV in UTF-8", file);
}

}  // namespace heed::detail
