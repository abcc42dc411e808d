// Finds a table's title, its header and the two columns that hold sentences.
#pragma once

#include <cstdint>
#include <vector>

#include "data/reading/names.hpp"
#include "data/reading/readers.hpp"
#include "data/reading/rows.hpp"

namespace heed::detail {

struct Layout {
    std::int64_t last_skipped_line{};  // rows that start on or before it are title and header
    Names header{};                    // empty if there is none
    std::size_t width{};               // the header's cells, if there is one
    std::size_t usual_cells{};         // of the rows below it, empty cells included
    Columns columns{};
};

// Such as "CC-BY 2.0 (France) Attribution: ..." or an address.
bool is_credit(std::string_view cell);

// `rows` is the table's sample and is not empty. Adds what was decided to corpus.notes.
Layout find_layout(std::vector<Row> rows, const TableOptions& options, Corpus& corpus);

}  // namespace heed::detail
