// Options that several subcommands share. Each adds itself to a command before Command::parse, and has its
// value afterwards. The command writes to their members, so do not copy them or make them const.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "data/bleu.hpp"
#include "data/corpus.hpp"
#include "models/registry.hpp"
#include "models/search.hpp"

namespace heed::cli {

// The positional MODEL, required.
void add_model(Command& command, std::filesystem::path& path);

// One or two files. `usage` is "CORPUS" or, say, "--train CORPUS". `purpose` may be empty.
Option& add_corpus(Command& command, const std::string& usage, std::vector<std::string>& names,
                   const std::string& purpose = "");

Option& add_threads(Command& command, int& threads);  // --threads

// --beam, --length-penalty, --batch-size and --threads.
void add_search(Command& command, SearchOptions& search);

// --tokenize and --lowercase.
void add_bleu(Command& command, BleuOptions& bleu);

// --columns, --header, --no-header and --format.
class CorpusFlags {
public:
    explicit CorpusFlags(Command& command);

    // Text for the `space` tokeniser is read character for character. A run that resumes reads its corpus
    // by the rules that it began under.
    ReadOptions options(const CodecOptions& text = {}) const;

    // Tells standard error what the reader decided and what it dropped.
    static Corpus read(const std::vector<std::string>& names, const ReadOptions& options,
                       std::vector<std::string>* direction = nullptr);
    static void describe(const Corpus& corpus);  // the telling alone

private:
    const Command& command_;
    std::vector<std::string> columns_;
    std::optional<bool> header_;
    std::string format_ = "auto";
};

// ModelConfig::options, from the values of --option NAME=VALUE.
std::map<std::string, std::string> parse_model_options(const std::vector<std::string>& given);

// --reference, and --fused in a program whose default is the reference form: load_model(path, form.value()).
class FormFlag {
public:
    explicit FormFlag(Command& command);
    Form value() const;

private:
    bool fused_by_default_, reference_ = false, fused_ = false;
};

}  // namespace heed::cli
