// Works out what separates a table's cells, and whether they are quoted.
#pragma once

#include <string>
#include <string_view>

#include "data/reading/readers.hpp"
#include "data/reading/rows.hpp"

namespace heed::detail {

// For a file that must have one sentence on each line. Every line of `text` ends in "\n".
void refuse_table(std::string_view text, const std::string& name);

// Adds to corpus.notes what the user might not expect.
Dialect choose_dialect(std::string_view text, const TableOptions& options, Corpus& corpus);

}  // namespace heed::detail
