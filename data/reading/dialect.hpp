// Works out what separates a table's cells, and whether they are quoted.
#pragma once

#include <string>
#include <string_view>

#include "data/corpus.hpp"
#include "data/reading/rows.hpp"

namespace heed::detail {

// ".csv" for "Pairs.CSV.gz".
std::string extension_of(std::string_view path);

// Adds to corpus.notes what the user might not expect.
Dialect choose_dialect(std::string_view text, TableFormat format, Corpus& corpus);

}  // namespace heed::detail
