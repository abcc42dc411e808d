// Works out what separates a table's cells, and whether they are quoted.
#pragma once

#include <string>
#include <string_view>

#include "data/reading/readers.hpp"
#include "data/reading/rows.hpp"

namespace heed::detail {

// ".csv" for "Pairs.CSV.gz".
std::string extension_of(std::string_view path);

// For word lists: whether a table's separator follows the first word, and "dog = chien" as a table's row.
bool starts_as_table_row(std::string_view line);
std::string with_tab_for_sign(std::string_view line);

// Adds to corpus.notes what the user might not expect.
Dialect choose_dialect(std::string_view text, const TableOptions& options, Corpus& corpus);

}  // namespace heed::detail
