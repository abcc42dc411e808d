#include "data/reading/dialect.hpp"

#include <algorithm>
#include <array>

#include "autograd/error.hpp"
#include "data/reading/forms.hpp"
#include "data/reading/names.hpp"

namespace heed::detail {
namespace {

constexpr Dialect tsv{"\t"}, quoted_tsv{"\t", true}, csv{",", true}, semicolon_csv{";", true};
constexpr Dialect one_bar{"|", true}, three_bars{"|||"};

bool contains_any(std::string_view text, std::string_view characters) {
    return text.find_first_of(characters) != std::string_view::npos;
}

// The share of the first rows that the dialect cuts into the same number of cells, two or more.
double regularity(std::string_view text, Dialect dialect) {
    const std::vector<Row> rows = sample_rows(text, dialect);
    const std::size_t width = usual_width(rows);
    const auto regular = [&](const Row& row) { return row.fault.empty() && row.cells.size() == width; };
    return std::count_if(rows.begin(), rows.end(), regular) / std::max<double>(rows.size(), 1);
}

Dialect likeliest_dialect(std::string_view text, const TableOptions& options, const std::string& name) {
    const double tabs = regularity(text, tsv), bars = regularity(text, one_bar);
    const double commas = regularity(text, csv), semicolons = regularity(text, semicolon_csv);
    const double best = std::max({tabs, bars, commas, semicolons});
    const std::string extension = extension_of(name);
    const auto width = [&](Dialect dialect) { return usual_width(sample_rows(text, dialect)); };

    // Sentences hold commas and semicolons but hardly ever tabs or bars, so those need less evidence.
    if (tabs > 0.5 || (tabs > 0 && (tabs == best || extension == ".tsv"))) return tsv;
    if (regularity(text, three_bars) > 0.5 && width(three_bars) == width({"|"})) return three_bars;
    if (bars > 0.5 && bars == best) return one_bar;
    if (best <= 0.5 && (extension != ".csv" || !contains_any(text, best > 0 ? ",;" : ","))) {
        throw Error("{}: found no two columns separated by tabs, commas or semicolons{}", name,
                    options.labelled
                        ? R"(. If a label and a space start each line, convert it with `perl -pe 's/ /\t/'`)"
                        : options.advice(". If it holds one language, name the other language's file too; "
                                         "if it is a table, give its --format"));
    }
    if (commas != semicolons || best == 0) return commas >= semicolons ? csv : semicolon_csv;
    throw Error("{}: either commas or semicolons could separate the columns{}", name,
                options.advice("; settle it with --format csv or --format semicolon-csv"));
}

// Tab-separated text has no quoting, except when a spreadsheet, pandas or R wrote it. Then every quotation
// mark in the file obeys the rules of CSV, and there is a reason for the quotes that a sentence would not
// have.
bool has_spreadsheet_quotes(std::string_view text, const TableOptions& options, Corpus& corpus) {
    if (!contains_any(text, "\"")) return false;
    std::int64_t rows = 0, quoted = 0, quoted_with_comma = 0;
    std::size_t width = 0;
    bool escapes = false, bare_words = false, bare_comma = false;
    RowReader reader(text, quoted_tsv);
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

void refuse_table(std::string_view text, const std::string& name) {
    if (text.find('\0') != text.npos) return;  // The line reader says why this is not text.
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    const auto is_table_in = [&](Dialect dialect) {
        const std::vector<Row> rows = sample_rows(text, dialect);
        const auto has_cells = [](const Row& row) {
            return std::ranges::count(row.cells, "", &Cell::text) + 1 < std::ssize(row.cells);
        };
        if (2 * std::ranges::count_if(rows, has_cells) <= std::ssize(rows)) return false;
        // Sentences hold commas too, and one line may hold a tab, so those need a name or a header.
        const bool named = extension_of(name) == (dialect.separator == tsv.separator ? ".tsv" : ".csv");
        return named || is_header(rows[0].texts()) || (!dialect.quoted && rows.size() > 1);
    };
    if (!is_json(text, name) &&
        std::ranges::none_of(std::array{tsv, three_bars, csv, semicolon_csv, one_bar}, is_table_in))
        return;
    throw Error(
        "{} is a table, but one sentence on each line is needed here. `heed data FILE --print | cut -f1` "
        "gives its sources, and -f2 its targets. As a corpus, give one table alone; `cat` joins several",
        name);
}

Dialect choose_dialect(std::string_view text, const TableOptions& options, Corpus& corpus) {
    if (options.format == TableFormat::tsv) return tsv;
    if (options.format == TableFormat::quoted_tsv) return quoted_tsv;
    if (options.format == TableFormat::csv) return csv;
    if (options.format == TableFormat::semicolon_csv) return semicolon_csv;

    // Excel reads a first line such as "sep=;". Later it is skipped like any title.
    const bool declared = text.starts_with("sep=") && contains_any(text.substr(4, 1), ",;|\t");
    const Dialect found =
        declared ? Dialect{text.substr(4, 1), true} : likeliest_dialect(text, options, corpus.name);
    if (found.separator == "\t") return has_spreadsheet_quotes(text, options, corpus) ? quoted_tsv : tsv;
    if (found.separator != "," || extension_of(corpus.name) != ".csv") {
        corpus.notes.push_back(fmt::format("columns are separated by '{}'", found.separator));
    }
    return found;
}

}  // namespace heed::detail
