#include "data/reading/dialect.hpp"

#include <algorithm>
#include <filesystem>

#include "autograd/error.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

bool contains_any(std::string_view text, std::string_view characters) {
    return text.find_first_of(characters) != std::string_view::npos;
}

// The share of the first rows that the dialect cuts into the same number of cells, two or more.
double regularity(std::string_view text, Dialect dialect) {
    const std::vector<Row> rows = sample_rows(text, dialect);
    const std::size_t width = usual_width(rows);
    const auto regular = [&](const Row& row) { return row.fault.empty() && row.cells.size() == width; };
    return width == 0 ? 0.0
                      : static_cast<double>(std::count_if(rows.begin(), rows.end(), regular)) / rows.size();
}

char choose_separator(std::string_view text, const TableOptions& options, const std::string& name) {
    const double tabs = regularity(text, {.separator = '\t'});
    const double bars = regularity(text, {.separator = '|', .quoted = true});
    const double commas = regularity(text, {.separator = ',', .quoted = true});
    const double semicolons = regularity(text, {.separator = ';', .quoted = true});
    const double best = std::max({tabs, bars, commas, semicolons});
    const std::string extension = extension_of(name);

    // Sentences hold commas and semicolons but hardly ever tabs or bars, so those need less evidence.
    if (tabs > 0.5 || (tabs > 0 && (tabs == best || extension == ".tsv"))) return '\t';
    if (bars > 0.5 && bars == best) return '|';
    if (best > 0.5 || (best > 0 && extension == ".csv")) {
        if (commas != semicolons) return commas > semicolons ? ',' : ';';
        throw Error("{}: either commas or semicolons could separate the columns{}", name,
                    options.advice("; settle it with --format csv or --format semicolon-csv"));
    }
    if (extension == ".csv" && contains_any(text, ",")) return ',';  // reading it will name the broken row
    throw Error("{}: found no two columns separated by tabs, commas or semicolons{}", name,
                options.advice(". If it holds one language, name the other language's file too; "
                               "if it is a table, give its --format"));
}

// Tab-separated text has no quoting, except when a spreadsheet, pandas or R wrote it. Then every quotation
// mark in the file obeys the rules of CSV, and there is a reason for the quotes that a sentence would not
// have.
bool has_spreadsheet_quotes(std::string_view text, const TableOptions& options, Corpus& corpus) {
    if (!contains_any(text, "\"")) return false;
    std::int64_t rows = 0, quoted = 0, quoted_with_comma = 0;
    std::size_t width = 0;
    bool escapes = false, bare_words = false, bare_comma = false;
    RowReader reader(text, {.separator = '\t', .quoted = true});
    while (const std::optional<Row> row = reader.next()) {
        if (!row->fault.empty()) return false;
        if (row->filled() < 2 && !row->cells[0].quoted) continue;  // a title or an empty row
        // Quotation marks that merely happen to pair up across two lines would make one row too wide.
        if (rows++ == 0) width = row->cells.size();
        if (row->cells.size() != width) return false;
        for (const Cell& cell : row->cells) {
            if (contains_any(cell.text, cell.quoted ? "\t" : "\"")) return false;
            if (cell.quoted) {
                ++quoted;
                quoted_with_comma += contains_any(cell.text, ",;");
                escapes = escapes || contains_any(cell.text, "\"\n");
            } else {
                bare_words = bare_words || cell.text.find_first_not_of("0123456789.-") != std::string::npos;
                bare_comma = bare_comma || contains_any(cell.text, ",");
            }
        }
    }
    if (quoted == 0) return false;
    const bool all_quoted = rows > 1 && !bare_words;
    const bool commas_quoted = quoted > 2 && quoted_with_comma == quoted && !bare_comma;  // Excel's habit
    const bool spreadsheet = escapes || all_quoted || commas_quoted;
    corpus.notes.emplace_back(spreadsheet ? "cells are quoted as a spreadsheet quotes them"
                                          : "quotation marks around whole cells are kept as text") +=
        options.advice(spreadsheet ? "; --format tsv keeps the quotation marks"
                                   : "; --format quoted-tsv removes them");
    return spreadsheet;
}

}  // namespace

std::string extension_of(std::string_view path) {
    std::filesystem::path lower = to_lower(path);
    if (lower.extension() == ".gz") lower = lower.stem();
    return lower.extension().string();
}

bool starts_as_table_row(std::string_view line) {
    const std::size_t separator = line.find_first_of(",;|");
    if (contains_any(line, "\t")) return true;
    return separator != std::string::npos && line.find("|||") == std::string::npos &&
           split_at_spaces(line.substr(0, separator)).size() <= 1;
}

std::string with_tab_for_sign(std::string_view line) {
    std::string row = single_spaced(line);
    for (const std::string_view sign : {"|||", "->", "=>", "→", "=", " - ", " – ", ":", " "}) {
        const std::size_t at = row.find(sign, 1);
        if (at != std::string::npos) return row.replace(at, sign.size(), "\t");
    }
    return row;
}

Dialect choose_dialect(std::string_view text, const TableOptions& options, Corpus& corpus) {
    if (options.format == TableFormat::tsv) return {.separator = '\t'};
    if (options.format == TableFormat::quoted_tsv) return {.separator = '\t', .quoted = true};
    if (options.format == TableFormat::csv) return {.separator = ',', .quoted = true};
    if (options.format == TableFormat::semicolon_csv) return {.separator = ';', .quoted = true};

    // Excel reads a first line such as "sep=;". Later it is skipped like any title.
    const bool declared = text.starts_with("sep=") && contains_any(text.substr(4, 1), ",;|\t");
    const char separator = declared ? text[4] : choose_separator(text, options, corpus.name);
    if (separator == '\t') return {separator, has_spreadsheet_quotes(text, options, corpus)};
    if (separator != ',' || extension_of(corpus.name) != ".csv") {
        corpus.notes.push_back(fmt::format("columns are separated by '{}'", separator));
    }
    return {.separator = separator, .quoted = true};
}

}  // namespace heed::detail
