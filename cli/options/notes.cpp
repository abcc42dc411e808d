#include "cli/options/notes.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "data/scripts.hpp"
#include "viz/text.hpp"

namespace heed::cli {

void note_decisions(const std::string& file, const std::vector<std::string>& decisions) {
    for (const std::string& decision : decisions) note(fmt::format("{}: {}", file, decision));
}

std::string overlap_text(std::int64_t seen, std::int64_t pairs, std::string_view purpose) {
    return fmt::format("Overlap: {} of the {} {} pairs have a source that is in the training data",
                       with_commas(seen), with_commas(pairs), purpose);
}

BleuOptions suited_to(const std::vector<std::string>& references, BleuOptions bleu, const Command& command) {
    const std::string suitable = suitable_bleu_tokenizer(references);
    if (suitable == "13a" || command.given("--tokenize")) return bleu;
    if (suitable != "intl") bleu.tokenize = suitable;
    note(suitable == "intl"
             ? "The references have punctuation that BLEU leaves attached to words; try --tokenize intl."
             : "The references have no spaces between words, so BLEU uses --tokenize " + suitable + ".");
    return bleu;
}

}  // namespace heed::cli
