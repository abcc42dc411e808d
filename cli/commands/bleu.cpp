// heed bleu: corpus BLEU of the translations on standard input.
#include "data/bleu.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/common.hpp"
#include "cli/options/notes.hpp"
#include "cli/output.hpp"
#include "data/sentences.hpp"
#include "data/unicode.hpp"

namespace heed::cli {
namespace {

using Lines = std::vector<std::string>;

std::string name_of(const std::string& path) { return path == "-" ? "standard input" : path; }

std::vector<Lines> read_side(const std::string& path, Side side, Lines& order) {
    std::vector<std::string> decisions;
    std::vector<Lines> texts = read_sentences(path, side, decisions, &order);
    note_decisions(name_of(path), decisions);
    return texts;
}

bool is_blank_from(const Lines& lines, std::size_t first) {
    return std::all_of(lines.begin() + first, lines.end(),
                       [](const std::string& line) { return trim(line).empty(); });
}

// 13a splits such text again, which gives a score that cannot be compared with anyone else's.
bool looks_tokenised(const Lines& lines) {
    const auto ends_apart = [](const std::string& line) { return line.ends_with(" ."); };
    return std::count_if(lines.begin(), lines.end(), ends_apart) > std::max<Index>(std::ssize(lines) / 2, 10);
}

std::string as_json(const BleuScore& bleu, const std::string& signature) {
    return fmt::format(R"({{"name": "BLEU", "score": {}, "signature": "{}", "precisions": [{}], )"
                       R"("brevity_penalty": {}, "length_ratio": {}, )"
                       R"("hypothesis_length": {}, "reference_length": {}}})",
                       bleu.score, signature, fmt::join(bleu.precisions, ", "), bleu.brevity_penalty,
                       bleu.length_ratio, bleu.hypothesis_length, bleu.reference_length);
}

}  // namespace

int bleu_command(Command& command) {
    std::vector<std::string> paths;
    std::string input = "-";
    BleuOptions options;
    bool json = false;
    command
        .option("REFERENCE", paths,
                "One file for each reference: a sentence on each line, or a test set in SGML or XML")
        .required();
    command.option("--input FILE", input, "The translations to score").default_text("standard input");
    add_bleu(command, options);
    command.option("--json", json, "Print one JSON object");
    command.example("heed translate runs/first < test.en | heed bleu test.fr");
    command.parse();

    Lines order;  // of the segments in the first test set
    std::vector<Lines> references;
    std::vector<std::string> files;  // of each reference; a test set may hold several
    for (const std::string& path : paths) {
        for (Lines& text : read_side(path, Side::reference, order)) references.push_back(std::move(text));
        files.resize(references.size(), name_of(path));
    }
    if (input == "-" && isatty(STDIN_FILENO) != 0)
        note("Reading translations from the keyboard; Ctrl-D ends.");
    const std::vector<Lines> systems = read_side(input, Side::translation, order);
    if (systems.size() > 1)
        throw Error("{} holds the translations of {} systems; give those of one", name_of(input),
                    systems.size());
    const Lines& hypotheses = systems[0];

    // Spare empty lines at the end of a file hold no words, so they are allowed, as in a parallel corpus.
    for (std::size_t k = 0; k < references.size(); ++k) {
        if (is_blank_from(references[k], 0)) throw Error("{} is empty", files[k]);
        const std::size_t shared = std::min(references[k].size(), hypotheses.size());
        if (!is_blank_from(references[k], shared) || !is_blank_from(hypotheses, shared)) {
            throw Error("{} has {} lines but {} has {}; they must match line for line, and empty lines count",
                        name_of(input), hypotheses.size(), files[k], references[k].size());
        }
        references[k].resize(hypotheses.size());
    }
    if (!command.given("--tokenize") && looks_tokenised(hypotheses)) {
        note("The translations look tokenised; such text is usually scored with --tokenize none.");
    }

    options = suited_to(references[0], options, command);
    const BleuScore bleu = corpus_bleu(hypotheses, references, options);
    const std::string signature = bleu_signature(options, std::ssize(references));
    fmt::print("{}\n", json ? as_json(bleu, signature) : to_string(bleu, signature));
    return 0;
}

}  // namespace heed::cli
