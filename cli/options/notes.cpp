#include "cli/options/notes.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "data/scripts.hpp"

namespace heed::cli {

void note_decisions(const std::string& file, const std::vector<std::string>& decisions) {
    for (const std::string& decision : decisions) note(fmt::format("{}: {}", file, decision));
}

void suggest_tokenizer(const Command& command, const std::vector<std::string>& references) {
    const std::string suitable = suitable_bleu_tokenizer(references);
    if (suitable == "13a" || command.given("--tokenize")) return;
    note(fmt::format("The references {}; score them with --tokenize {}.",
                     suitable == "intl" ? "have punctuation that BLEU leaves attached to words"
                                        : "have no spaces between words, so this BLEU means little",
                     suitable));
}

}  // namespace heed::cli
