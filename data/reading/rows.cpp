#include "data/reading/rows.hpp"

#include <algorithm>
#include <map>

#include "data/lines.hpp"
#include "data/unicode.hpp"

namespace heed::detail {

std::size_t Row::filled() const {
    std::size_t count = cells.size();
    while (count > 0 && cells[count - 1].text.empty()) --count;
    return count;
}

std::vector<std::string> Row::texts() const {
    std::vector<std::string> all(filled());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = cells[i].text;
    return all;
}

const std::string& Row::text(std::size_t column) const {
    static const std::string nothing;
    return column < cells.size() ? cells[column].text : nothing;
}

// If a well-formed quoted cell comes next, moves up to the separator after it and returns its contents.
std::optional<std::string> RowReader::take_quoted() {
    const std::string_view window = rest_.substr(0, max_line_bytes + 1);
    std::string contents;
    std::size_t at = window.find('"') + 1;
    while (true) {
        const std::size_t quote = window.find('"', at);
        if (quote == std::string_view::npos) return std::nullopt;
        contents += window.substr(at, quote - at);
        at = quote + 1;
        if (rest_[at] != '"') break;
        contents += rest_[at++];
    }
    at = rest_.find_first_not_of(' ', at);
    if (rest_[at] != dialect_.separator[0] && rest_[at] != '\n') return std::nullopt;
    line_ += std::count(contents.begin(), contents.end(), '\n');
    rest_.remove_prefix(at);
    return contents;
}

std::optional<Row> RowReader::next() {
    if (rest_.empty()) return std::nullopt;
    Row row{.line = line_};
    for (bool ended = false; !ended;) {
        std::optional<std::string> quoted;
        if (dialect_.quoted && row.fault.empty() && rest_[rest_.find_first_not_of(' ')] == '"') {
            quoted = take_quoted();
            if (!quoted) {
                row.fault = fmt::format(
                    "cell {} opens with a quotation mark but does not close with one; "
                    "inside a quoted cell, write \" as \"\"",
                    row.cells.size() + 1);
            }
        }
        std::size_t end = 0;
        const std::string_view separator = dialect_.separator;
        while (rest_[end] != '\n' &&
               (rest_[end] != separator[0] || !rest_.substr(end).starts_with(separator)))
            ++end;
        if (row.cells.size() < max_columns) {
            row.cells.push_back(
                {std::string(trim(quoted ? *quoted : rest_.substr(0, end))), quoted.has_value()});
        } else if (row.fault.empty()) {
            row.fault = fmt::format("more than the limit of {} columns", max_columns);
        }
        ended = rest_[end] == '\n';
        rest_.remove_prefix(end + (ended ? 1 : separator.size()));
        // For --columns, each bar of "|||" ends a column.
        if (!ended && row.fault.empty()) row.cells.resize(row.cells.size() + separator.size() - 1);
    }
    ++line_;
    return row;
}

std::vector<Row> sample_rows(std::string_view text, Dialect dialect) {
    constexpr std::size_t enough_rows = 1000;
    constexpr std::size_t enough_cells = 500'000;
    RowReader reader(text, dialect);
    std::vector<Row> rows;
    for (std::size_t cells = 0; rows.size() < enough_rows && cells < enough_cells;) {
        std::optional<Row> row = reader.next();
        if (!row) break;
        if (row->filled() == 0) continue;
        cells += row->cells.size();
        rows.push_back(std::move(*row));
    }
    return rows;
}

std::size_t usual_width(const std::vector<Row>& rows) {
    std::map<std::size_t, int> counts;
    for (const Row& row : rows) {
        if (row.fault.empty() && row.cells.size() >= 2) ++counts[row.cells.size()];
    }
    const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
    return counts.empty() ? 0 : std::max_element(counts.begin(), counts.end(), rarer)->first;
}

}  // namespace heed::detail
