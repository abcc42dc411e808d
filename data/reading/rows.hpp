// Cuts delimited text (CSV, TSV) into rows of cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heed::detail {

inline constexpr std::size_t max_columns = 20'000;  // a spreadsheet can export 16,384 empty ones

struct Dialect {
    std::string_view separator{"\t"};
    bool quoted{false};  // as in RFC 4180: "a cell may hold separators, line breaks and ""quotes"""
};

struct Cell {
    std::string text{};  // trimmed
    bool quoted{false};
};

struct Row {
    std::int64_t line{};
    std::vector<Cell> cells{};
    std::string fault{};  // why the row is broken, if it is

    std::size_t filled() const;                         // cells up to the last one that holds text
    std::vector<std::string> texts() const;             // of those cells
    const std::string& text(std::size_t column) const;  // empty past the end of the row
};

class RowReader {
public:
    // Every line of `text` ends in "\n".
    RowReader(std::string_view text, Dialect dialect) : rest_(text), dialect_(dialect) {}

    std::optional<Row> next();

private:
    std::optional<std::string> take_quoted();

    std::string_view rest_;
    Dialect dialect_;
    std::int64_t line_ = 1;
};

// The first rows that are not empty, from which a table's dialect and layout are judged.
std::vector<Row> sample_rows(std::string_view text, Dialect dialect);

// The commonest number of cells among sound rows with at least two, or 0 if there is no such row.
std::size_t usual_width(const std::vector<Row>& rows);

}  // namespace heed::detail
