#include "data/reading/layout.hpp"

#include <algorithm>

#include "autograd/error.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

constexpr std::size_t max_title_rows = 20;

std::string_view cell_at(const Row& row, std::size_t column) {
    return column < row.cells.size() ? std::string_view(row.cells[column].text) : std::string_view();
}

// A number, a date or a code such as "s-17": one word with a digit in it, or no letter at all.
bool is_identifier(std::string_view cell) {
    const bool has_digit = cell.find_first_of("0123456789") != std::string_view::npos;
    const bool has_letter = std::any_of(cell.begin(), cell.end(), [](unsigned char c) { return c >= 'A'; });
    return has_digit && (!has_letter || cell.find(' ') == std::string_view::npos);
}

// The columns of a table whose names, if it has any, say nothing: all but numbers, credits and constants.
std::vector<std::size_t> sentence_columns(const std::vector<Row>& rows, std::size_t width) {
    std::vector<std::size_t> used, textual, varied;
    for (std::size_t column = 0; column < width; ++column) {
        std::size_t filled = 0, sentences = 0;
        bool varies = false;
        for (const Row& row : rows) {
            const std::string_view cell = cell_at(row, column);
            filled += !cell.empty();
            sentences += !cell.empty() && !is_identifier(cell) && !is_credit(cell);
            varies = varies || cell != cell_at(rows[0], column);
        }
        if (filled > 0) used.push_back(column);
        if (2 * sentences > filled) textual.push_back(column);
        if (2 * sentences > filled && varies) varied.push_back(column);
    }
    if (width == 2 || used.size() < 2) return {0, 1};
    if (used.size() == 2) return used;
    return textual.size() == 2 ? textual : varied;
}

// Row numbers or credits, as are left when one language's column is missing. Other numbers may be a task.
bool is_bookkeeping(const std::vector<Row>& rows, std::size_t column) {
    if (rows.size() < 4) return false;
    bool counts = true, credits = true;
    for (std::size_t i = 1; i < rows.size(); ++i) {  // the first row may be a header that was not recognised
        const std::string_view cell = cell_at(rows[i], column);
        counts = counts && (cell == std::to_string(i - 1) || cell == std::to_string(i) ||
                            cell == std::to_string(i + 1));
        credits = credits && is_credit(cell);
    }
    return counts || credits;
}

// Unknown names give a header away when they stand above a column of numbers, as pandas writes its index.
bool heads_numbers(const std::vector<Row>& rows, std::size_t top) {
    const auto is_numbered = [](const Row& row) {
        const std::string_view first = cell_at(row, 0);
        return !first.empty() && first.find_first_not_of("0123456789") == std::string_view::npos;
    };
    return top + 1 < rows.size() && rows[top].filled() > 2 && !is_identifier(cell_at(rows[top], 0)) &&
           std::all_of(rows.begin() + top + 1, rows.end(), is_numbered);
}

// `top` is the first row that is not plainly a title.
std::optional<std::size_t> find_header(const std::vector<Row>& rows, std::size_t top,
                                       const TableOptions& options) {
    if (options.header == Header::absent) return std::nullopt;
    const auto is_requested = [&](const Names& names) {
        return std::any_of(options.columns.begin(), options.columns.end(), [&](const std::string& wanted) {
            return !column_number(wanted) && find_name(names, wanted);
        });
    };
    // A title may hold a separator too, so look a little further down, but not past what seem to be pairs.
    int full_rows = 0;
    for (std::size_t i = top; i < std::min(rows.size(), max_title_rows + 1) && full_rows <= 2; ++i) {
        const Names names = texts_of(rows[i]);
        if (is_header(names) || (names.size() >= 2 && is_requested(names))) return i;
        full_rows += names.size() >= 2 && !names[0].ends_with(':') && !names[0].starts_with('#');
    }
    if (options.header == Header::present || heads_numbers(rows, top)) return top;
    return std::nullopt;
}

// `names` is the header or, without one, the first row.
Columns choose_columns(const std::vector<Row>& rows, const Layout& layout, const Names& names,
                       const TableOptions& options, const std::string& file) {
    if (!options.columns.empty()) {
        if (layout.header.empty() &&
            !(column_number(options.columns[0]) && column_number(options.columns[1]))) {
            throw Error("{}: no header names the columns {} and {}; give --columns numbers from these: {}",
                        file, excerpt(options.columns[0]), excerpt(options.columns[1]), list_columns(names));
        }
        return requested_columns(options.columns, names, file);
    }
    if (const auto columns = columns_by_meaning(layout.header)) return *columns;
    const std::vector<std::size_t> found = sentence_columns(rows, layout.width);
    if (found.size() == 2 && !is_bookkeeping(rows, found[0]) && !is_bookkeeping(rows, found[1])) {
        return {found[0], found[1]};
    }
    throw Error("{}: it is unclear which columns are the source and the target{}. They are {}", file,
                options.advice("; choose two with --columns, such as --columns 1,2"), list_columns(names));
}

}  // namespace

Names texts_of(const Row& row) {
    Names texts(row.filled());
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = row.cells[i].text;
    return texts;
}

bool is_credit(std::string_view cell) {
    const std::string start = to_lower(cell.substr(0, 20));
    for (const char* prefix : {"cc-by", "cc by", "cc0", "creative commons", "public domain",
                               "attribution:", "licence:", "license:", "©", "http://", "https://"}) {
        if (start.starts_with(prefix)) return true;
    }
    return false;
}

Layout find_layout(std::vector<Row> rows, const TableOptions& options, Corpus& corpus) {
    std::size_t top = 0;
    while (top + 1 < rows.size() && top < max_title_rows && rows[top].filled() < 2) ++top;
    const std::optional<std::size_t> header = find_header(rows, top, options);

    // Without a header below it, a row that has a separator is no title but a pair with an empty side.
    std::size_t titles = header.value_or(0);
    const auto is_title = [](const Row& row) {
        return row.fault.empty() && (row.cells.size() == 1 || row.cells[0].text == "sep=");
    };
    while (!header && titles < top && is_title(rows[titles])) ++titles;

    Layout layout;
    for (std::size_t i = 0; i < titles; ++i) {
        corpus.notes.push_back(fmt::format("line {} is a title and was skipped: {}", rows[i].line,
                                           excerpt(rows[i].cells[0].text)));
        layout.last_skipped_line = rows[i].line;
    }
    rows.erase(rows.begin(), rows.begin() + titles);
    layout.width = std::max<std::size_t>(header ? rows[0].cells.size() : usual_width(rows), 2);
    Names names = texts_of(rows[0]);
    if (header) {
        corpus.notes.push_back(header_note(rows[0].line, names, options));
        layout.header = names;
        layout.last_skipped_line = rows[0].line;
        rows.erase(rows.begin());
    }
    layout.usual_cells = usual_width(rows);
    names.resize(layout.width);
    layout.columns = choose_columns(rows, layout, names, options, corpus.name);

    const auto [source, target] = layout.columns;
    const bool more = std::any_of(rows.begin(), rows.end(), [](const Row& row) { return row.filled() > 2; });
    if (source != 0 || target != 1 || more) {
        corpus.notes.push_back(fmt::format("the source is column {} and the target column {}{}{}", source + 1,
                                           target + 1, more ? ", the rest are ignored" : "",
                                           options.advice("; --columns chooses otherwise")));
    }
    return layout;
}

}  // namespace heed::detail
