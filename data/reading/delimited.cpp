// Reads the pairs of a CSV or TSV file.
#include "autograd/error.hpp"
#include "data/reading/dialect.hpp"
#include "data/reading/layout.hpp"
#include "data/reading/messages.hpp"
#include "data/reading/readers.hpp"

namespace heed::detail {
namespace {

// A row with a cell too many or too few would pair the wrong pieces of text.
void check_row(const Row& row, const Layout& layout, Dialect dialect, const TableOptions& options,
               const std::string& file) {
    if (!row.fault.empty()) throw Error("{}, line {}: {}", file, row.line, row.fault);
    const std::size_t filled = row.filled();
    if (filled == 0) return;
    const std::string separator = dialect.separator == "\t" ? "tab" : fmt::format("'{}'", dialect.separator);
    const std::size_t needed = std::max(layout.columns.source, layout.columns.target) + 1;
    if (row.cells.size() < needed ||
        (row.cells.size() < layout.width && is_credit(row.cells[needed - 1].text))) {
        throw Error("{}, line {}: only {} of the table's {} columns; is a {} missing? The row starts {}",
                    file, row.line, row.cells.size(), layout.width, separator, excerpt(row.cells[0].text));
    }
    // A stray separator pushes text into the next column, which may be one that the other rows leave empty.
    const bool adds_credit = filled == needed + 1 && is_credit(row.cells[needed].text);
    const bool spills = filled > needed && row.cells.size() > std::max(layout.width, layout.usual_cells);
    if ((filled > layout.width || spills) && !adds_credit) {
        const std::string cure = "; a sentence with a " + separator + " in it must be in quotation marks";
        const std::string for_tabs = options.advice(cure + " and read with --format quoted-tsv");
        throw Error("{}, line {}: {} cells in a table of {} columns{}", file, row.line, row.cells.size(),
                    layout.width,
                    dialect.quoted       ? cure
                    : separator == "tab" ? for_tabs
                                         : "");
    }
}

}  // namespace

Names read_delimited(std::string_view text, const TableOptions& options, Corpus& corpus) {
    const Dialect dialect = choose_dialect(text, options, corpus);
    std::vector<Row> sample = sample_rows(text, dialect);
    if (sample.empty()) return {};
    const Layout layout = find_layout(std::move(sample), options, corpus);

    std::int64_t repeated_headers = 0;
    RowReader reader(text, dialect);
    while (std::optional<Row> row = reader.next()) {
        if (row->line <= layout.last_skipped_line) continue;
        // After the label, separators can only be part of a sentence that ends the row.
        if (options.labelled && layout.columns.source + 1 == layout.width && row->filled() > layout.width) {
            for (std::size_t i = layout.width; i < row->filled(); ++i)
                row->cells[layout.width - 1].text += fmt::format("{} {}", dialect.separator, row->text(i));
            row->cells.resize(layout.width);
        }
        check_row(*row, layout, dialect, options, corpus.name);
        if (!layout.header.empty() && row->cells[0].text == layout.header[0] &&
            row->texts() == layout.header) {
            ++repeated_headers;  // several files were joined
            continue;
        }
        add_pair(row->text(layout.columns.source), row->text(layout.columns.target), row->line, options,
                 corpus);
    }
    if (repeated_headers > 0) {
        corpus.notes.push_back(fmt::format("rows that repeat the header were skipped: {}", repeated_headers));
    }
    const auto [source, target] = layout.columns;
    return std::max(source, target) < layout.header.size()
               ? Names{layout.header[source], layout.header[target]}
               : Names{};
}

}  // namespace heed::detail
