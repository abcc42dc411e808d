// Remarks about their input that several subcommands make.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace heed::cli {

// What a reader decided about `file`.
void note_decisions(const std::string& file, const std::vector<std::string>& decisions);

// If the references need a --tokenize, and none was given.
void suggest_tokenizer(const Command& command, const std::vector<std::string>& references);

}  // namespace heed::cli
