#include "data/reading/layout.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "autograd/error.hpp"
#include "data/reading/messages.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

constexpr std::size_t max_title_rows = 20;

using Rows = std::span<const Row>;

enum class Kind { empty, language_code, credit, identifier, words, sentence };

// An identifier is a number, a date or a code such as "s-17": one word with a digit, or no letter at all.
Kind kind_of(const std::string& cell) {
    const auto has = [&](const char* any) { return cell.find_first_of(any) != std::string::npos; };
    const bool has_letter = std::any_of(cell.begin(), cell.end(), [](unsigned char c) { return c >= 'A'; });
    if (cell.empty()) return Kind::empty;
    if (is_known_code(cell)) return Kind::language_code;
    if (is_credit(cell)) return Kind::credit;
    if (has("0123456789") && (!has_letter || !has(" "))) return Kind::identifier;
    return has(".!?") ? Kind::sentence : Kind::words;
}

// A column is what the middle one of its filled cells is, in the order of Kind.
Kind kind_of(Rows rows, std::size_t column) {
    std::vector<Kind> kinds;
    for (const Row& row : rows) {
        if (!row.text(column).empty()) kinds.push_back(kind_of(row.text(column)));
    }
    std::sort(kinds.begin(), kinds.end());
    return kinds.empty() ? Kind::empty : kinds[(kinds.size() - 1) / 2];
}

// Codes, credits or row numbers, as are left when a language is missing. Other numbers may be a task.
bool is_bookkeeping(Rows rows, std::size_t column) {
    bool counts = rows.size() >= 4;
    for (std::size_t i = 1; i < rows.size(); ++i) {  // the first row may be a header that was not recognised
        const std::optional<std::size_t> number = whole_number(rows[i].text(column));
        counts = counts && number && *number + 1 >= i && *number <= i + 1;
    }
    const Kind kind = kind_of(rows, column);
    return counts || (rows.size() > 2 && (kind == Kind::language_code || kind == Kind::credit));
}

// Until two columns are left, drops the empty ones, then those that hold no words, then the constant.
std::vector<std::size_t> sentence_columns(Rows rows, std::size_t width) {
    std::vector<std::size_t> columns(width);
    std::iota(columns.begin(), columns.end(), 0);
    std::erase_if(columns, [&](std::size_t i) { return kind_of(rows, i) == Kind::empty; });
    if (columns.size() < 2) return {0, 1};
    if (columns.size() > 2) std::erase_if(columns, [&](auto i) { return kind_of(rows, i) < Kind::words; });
    const auto is_constant = [&](std::size_t i) {
        return std::all_of(rows.begin(), rows.end(), [&](auto& r) { return r.text(i) == rows[0].text(i); });
    };
    if (columns.size() > 2) std::erase_if(columns, is_constant);
    return columns;
}

bool is_mostly_empty(Rows rows, std::size_t column) {
    const auto is_empty = [&](const Row& row) { return row.text(column).empty(); };
    return 2 * std::ranges::count_if(rows, is_empty) > std::ssize(rows);
}

// The label's column has few different values, and the sentence's has the most text.
std::optional<Columns> sentence_and_label(Rows rows, const Names& names) {
    std::vector<std::size_t> bytes(names.size()), few;
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::set<std::string> values;
        for (const Row& row : rows)
            bytes[i] += values.insert(to_lower(row.text(i))).second ? row.text(i).size() : 0;
        if (kind_of(rows, i) == Kind::credit || is_mostly_empty(rows, i)) bytes[i] = 0;
        if (bytes[i] > 0 && values.size() <= rows.size() / 2 + 1) few.push_back(i);
    }
    const std::size_t sentence = std::ranges::max_element(bytes) - bytes.begin();
    std::erase(few, sentence);
    const auto is_other = [&](std::size_t i) {
        return !is_among(" label class target ", to_lower(names[i]));
    };
    if (few.size() > 1) std::erase_if(few, is_other);
    return few.size() == 1 ? std::optional(Columns{sentence, few[0]}) : std::nullopt;
}

// Unknown names give a header away by what they stand above: row numbers, or sentences.
bool stands_out(const Row& row, Rows below) {
    const auto is_numbered = [](const Row& any) { return kind_of(any.text(0)) == Kind::identifier; };
    if (row.filled() <= 2)
        return std::max(kind_of(below, 0), kind_of(below, 1)) == Kind::sentence &&
               may_name_languages(row.texts());
    return !below.empty() && !is_numbered(row) && std::all_of(below.begin(), below.end(), is_numbered);
}

// `top` is the first row that is not plainly a title.
std::optional<std::size_t> find_header(Rows rows, std::size_t top, const TableOptions& options) {
    if (options.header == Header::absent) return std::nullopt;
    // A title may hold a separator too, so look a little further down, but not past what seem to be pairs.
    int full_rows = 0;
    for (std::size_t i = top; i < std::min(rows.size(), max_title_rows + 1) && full_rows <= 2; ++i) {
        const Names names = rows[i].texts();
        if (names.size() < 2) continue;
        // Among more codes, "en" names nothing.
        const std::size_t code = std::find_if(names.begin(), names.end(), is_known_code) - names.begin();
        const bool among_codes =
            code < names.size() && kind_of(rows.subspan(top + 1), code) == Kind::language_code;
        const auto is_here = [&](auto& wanted) {
            return !whole_number(trim(wanted)) && find_name(names, wanted);
        };
        if (is_header(names) && !among_codes) return i;
        if (std::any_of(options.columns.begin(), options.columns.end(), is_here)) return i;
        full_rows += !names[0].ends_with(':') && !names[0].starts_with('#');
    }
    if (options.header == Header::present || stands_out(rows[top], rows.subspan(top + 1))) return top;
    return std::nullopt;
}

// `names` is the header or, without one, the first row.
Columns choose_columns(Rows rows, const Layout& layout, const Names& names, const TableOptions& options,
                       const std::string& file) {
    if (!options.columns.empty()) return requested_columns(options.columns, names, file);
    const auto named = options.labelled ? sentence_and_label(rows, names) : columns_by_meaning(layout.header);
    if (options.labelled && (named || layout.width == 2)) return named.value_or(Columns{});
    if (options.labelled)
        throw Error("{}: name the sentence and the label with --columns, among {}", file,
                    list_columns(names));
    const auto holds_codes = [&](std::size_t i) { return kind_of(rows, i) == Kind::language_code; };
    if (named && !holds_codes(named->source) && !holds_codes(named->target)) return *named;
    const std::vector<std::size_t> found = sentence_columns(rows, layout.width);
    if (options.revision > 0 && found.size() == 2) {
        const auto [least, most] = std::minmax({kind_of(rows, found[0]), kind_of(rows, found[1])});
        if (least == Kind::identifier && (most == Kind::sentence || to_lower(names[0]) == "id"))
            throw Error("{}: there is only one column of sentences, beside ids{}", file,
                        options.advice("; --columns pairs them all the same"));
    }
    if (found.size() == 2 && !is_bookkeeping(rows, found[0]) && !is_bookkeeping(rows, found[1])) {
        return {found[0], found[1]};
    }
    throw Error("{}: it is unclear which columns are the source and the target{}. They are {}", file,
                options.advice("; choose two with --columns, such as --columns 1,2"), list_columns(names));
}

}  // namespace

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
    Names names = rows[0].texts();
    if (header) {
        corpus.notes.push_back(header_note(rows[0].line, names, options));
        layout.header = names;
        layout.last_skipped_line = rows[0].line;
        rows.erase(rows.begin());
    }
    layout.usual_cells = usual_width(rows);
    // A spreadsheet adds empty columns, and text in them has spilt over from a sentence.
    const std::size_t least = std::max<std::size_t>(names.size(), 2);
    const bool trims = options.revision > 0 && (header || options.columns.empty());
    while (trims && layout.width > least && is_mostly_empty(rows, layout.width - 1)) --layout.width;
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
