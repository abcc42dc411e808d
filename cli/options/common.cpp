#include "cli/common.hpp"

#include <sstream>

#include "autograd/parallel.hpp"
#include "cli/options/notes.hpp"
#include "cli/output.hpp"
#include "data/unicode.hpp"
#include "models/train/checkpoint.hpp"
#include "viz/text.hpp"

namespace heed::cli {

void add_model(Command& command, std::filesystem::path& path) {
    command.option("MODEL", path, "A run folder, a model file or builtin:en-fr").required();
}

Option& add_corpus(Command& command, const std::string& usage, std::vector<std::string>& names,
                   const std::string& purpose) {
    const std::string forms =
        "wo parallel files, one table, TMX file or archive, or builtin:train, builtin:valid or builtin:test";
    return command.option(usage, names, (purpose.empty() ? "T" : purpose + ": t") + forms).at_most(2);
}

Option& add_threads(Command& command, int& threads) {
    return command.option("--threads N", threads, "Threads to use")
        .range(0, max_threads)
        .default_text("every core available");
}

void add_search(Command& command, SearchOptions& search) {
    command.option("--beam N", search.beam, "Hypotheses kept at each step; 1 is greedy search")
        .range(1, max_beam_width);
    command.option("--length-penalty X", search.length_penalty, "Rank by log-probability / tokens^X")
        .range(0, 10);
    command.option("--batch-size N", search.batch_size, "Sentences translated together")
        .range(1, max_batch_size);
    add_threads(command, search.threads);
}

void add_bleu(Command& command, BleuOptions& bleu) {
    command
        .option("--tokenize NAME", bleu.tokenize,
                "How BLEU splits text: zh suits Chinese, char other text without spaces, intl punctuation "
                "beyond ASCII, and none tokenised text")
        .choices({"13a", "zh", "intl", "char", "none"});
    command.option("--lowercase", bleu.lowercase, "Ignore letter case in scoring");
}

CorpusFlags::CorpusFlags(Command& command) : command_(command) {
    command
        .option("--columns A,B", columns_,
                "The source and target columns or languages, by name or number from 1")
        .repeated();
    command.option("--header", header_, "Whether the first row names the columns").default_text("detected");
    command.option("--format NAME", format_, "A table's format").choices(table_format_names());
}

ReadOptions CorpusFlags::options(const CodecOptions& text) const {
    ReadOptions options{.format = parse_table_format(format_), .compose_accents = text.tokenizer != "space"};
    if (header_) options.header = *header_ ? Header::present : Header::absent;
    for (const std::string& list : columns_) {
        std::istringstream names(list);
        for (std::string name; std::getline(names, name, ',');) options.columns.emplace_back(trim(name));
    }
    auto given = command_.values();
    if (given["--resume"].empty() || given["--out"].empty()) return options;
    const std::filesystem::path out = given["--out"].back();
    if (exists(out / checkpoint_file_name))
        options.revision = static_cast<int>(detail::state_of(detail::checkpoint_in(out)).revision);
    return options;
}

Corpus CorpusFlags::read(const std::vector<std::string>& names, const ReadOptions& options,
                         std::vector<std::string>* direction) {
    Corpus corpus = read_corpus(names, options, direction);
    describe(corpus);
    return corpus;
}

void CorpusFlags::describe(const Corpus& corpus) {
    note_decisions(corpus.name, corpus.notes);
    const Dropped& dropped = corpus.dropped;
    if (dropped.total() > 0) {
        note(fmt::format(
            "{}: dropped {} with an empty source, {} with an empty target and {} with neither side",
            corpus.name, with_commas(dropped.empty_source), with_commas(dropped.empty_target),
            with_commas(dropped.empty_row)));
    }
}

std::map<std::string, std::string> parse_model_options(const std::vector<std::string>& given) {
    std::map<std::string, std::string> options;
    for (const std::string& option : given) {
        const std::size_t equals = option.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw UsageError("--option is \"{}\"; it must be NAME=VALUE", option);
        }
        options[option.substr(0, equals)] = option.substr(equals + 1);
    }
    return options;
}

FormFlag::FormFlag(Command& command) : fused_by_default_(command.fused_by_default()) {
    command.option("--reference", reference_,
                   "Run the model's reference form: the paper's equations, slower");
    if (!fused_by_default_) command.option("--fused", fused_, "Run the model's fused form, if it has one");
}

Form FormFlag::value() const {
    if (reference_ && fused_) throw UsageError("give only one of --reference, --fused");
    return fused_ || (fused_by_default_ && !reference_) ? Form::fused : Form::reference;
}

}  // namespace heed::cli
