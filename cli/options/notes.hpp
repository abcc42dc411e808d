// Remarks about their input that several subcommands make.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "data/bleu.hpp"

namespace heed::cli {

// What a reader decided about `file`.
void note_decisions(const std::string& file, const std::vector<std::string>& decisions);

// "Overlap: 3 of the 20 test pairs have a source that is in the training data"
std::string overlap_text(std::int64_t seen, std::int64_t pairs, std::string_view purpose);

// Text without spaces gets the tokenizer that it needs, unless --tokenize was given.
BleuOptions suited_to(const std::vector<std::string>& references, BleuOptions bleu, const Command& command);

}  // namespace heed::cli
