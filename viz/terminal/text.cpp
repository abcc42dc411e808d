#include "viz/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace heed {
namespace {

constexpr utf8proc_int32_t replacement = 0xFFFD;

utf8proc_int32_t harmless(utf8proc_int32_t code) {
    if (code == '\t' || code == '\n' || code == '\r' || code == 0x2028 || code == 0x2029) return ' ';
    const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    const bool outside_xml = code == 0xFFFE || code == 0xFFFF;
    return reorders || outside_xml || utf8proc_category(code) == UTF8PROC_CATEGORY_CC ? replacement : code;
}

std::vector<utf8proc_int32_t> printable_codes(std::string_view text) {
    std::vector<utf8proc_int32_t> codes;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto size =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
        codes.push_back(size > 0 ? harmless(code) : replacement);
        text.remove_prefix(size > 0 ? size : 1);
    }
    return codes;
}

void append(std::string& text, utf8proc_int32_t code) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

std::string padding(std::string_view text, int width) {
    return std::string(std::max(0, width - display_width(text)), ' ');
}

// "12.5", "-3", "40%" or "1,000"; also "-" and "", which stand for a missing number.
bool looks_numeric(std::string_view cell) {
    const auto digit = cell.find_first_not_of("+-.");
    return digit == std::string_view::npos || (cell[digit] >= '0' && cell[digit] <= '9');
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    for (const auto code : printable_codes(text)) append(result, code);
    return result;
}

int display_width(std::string_view text) {
    int width = 0;
    for (const auto code : printable_codes(text)) width += utf8proc_charwidth(code);
    return width;
}

std::vector<std::string> graphemes(std::string_view text) {
    std::vector<std::string> result;
    utf8proc_int32_t previous = 0, state = 0;
    for (const auto code : printable_codes(text)) {
        if (result.empty() || utf8proc_grapheme_break_stateful(previous, code, &state)) result.emplace_back();
        append(result.back(), code);
        previous = code;
    }
    return result;
}

std::string shortened(std::string_view text, int width) {
    if (display_width(text) <= width) return printable(text);
    if (width <= 0) return "";
    std::string result;
    for (const std::string& grapheme : graphemes(text)) {
        width -= display_width(grapheme);
        if (width < 1) break;
        result += grapheme;
    }
    return result + "…";
}

std::string left_aligned(std::string_view text, int width) { return printable(text) + padding(text, width); }

std::string right_aligned(std::string_view text, int width) { return padding(text, width) + printable(text); }

std::string with_commas(long long number) {
    std::string digits = fmt::to_string(number);
    for (auto i = std::ssize(digits) - 3; i > (number < 0 ? 1 : 0); i -= 3) digits.insert(i, ",");
    return digits;
}

std::string text_table(const std::vector<std::vector<std::string>>& rows) {
    struct Column {
        int width = 0;
        bool numeric = true;
    };
    std::vector<Column> columns;
    for (const auto& row : rows) {
        columns.resize(std::max(columns.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            columns[i].width = std::max(columns[i].width, display_width(row[i]));
            if (&row != &rows.front() && !looks_numeric(row[i])) columns[i].numeric = false;
        }
    }

    std::string table;
    const auto add_line = [&](const std::vector<std::string>& row) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += (columns[i].numeric ? right_aligned : left_aligned)(row[i], columns[i].width) + "  ";
        }
        table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    };
    std::vector<std::string> rule;
    rule.reserve(columns.size());
    for (const Column& column : columns) rule.emplace_back(column.width, '-');
    for (const auto& row : rows) {
        add_line(row);
        if (&row == &rows.front()) add_line(rule);
    }
    return table;
}

}  // namespace heed
