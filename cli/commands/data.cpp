// heed data: what a corpus holds, its pairs as they were read, or its split into three parts.
#include <array>

#include "cli/commands/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "cli/program/output_files.hpp"
#include "data/split.hpp"
#include "data/statistics.hpp"
#include "data/variation.hpp"
#include "viz/text.hpp"

namespace heed::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string as_line(const SentencePair& pair) { return pair.source + '\t' + pair.target + '\n'; }

Table pair_table(const CorpusStatistics& statistics, const Dropped& dropped, Index max_length) {
    return {{"Pairs", "Count"},
            {"read", with_commas(statistics.pairs)},
            {"  repeating an earlier pair", with_commas(statistics.repeated_pairs)},
            {"  with the same text on both sides", with_commas(statistics.untranslated)},
            {fmt::format("  over {} tokens, which training leaves out", max_length),
             with_commas(statistics.too_long)},
            {"dropped", with_commas(dropped.total())},
            {"  empty source", with_commas(dropped.empty_source)},
            {"  empty target", with_commas(dropped.empty_target)},
            {"  empty row", with_commas(dropped.empty_row)}};
}

Table side_table(const SideStatistics& source, const SideStatistics& target) {
    Table table{{"", "Source", "Target"}};
    const auto add = [&](const std::string& label, std::int64_t SideStatistics::* count) {
        table.push_back({label, with_commas(source.*count), with_commas(target.*count)});
    };
    add("tokens", &SideStatistics::tokens);
    add("different words", &SideStatistics::words);
    add("words seen once", &SideStatistics::words_seen_once);
    add("repeated sentences", &SideStatistics::repeats);
    add("shortest sentence, in tokens", &SideStatistics::shortest);
    add("median length", &SideStatistics::median);
    table.push_back({"mean length", fmt::format("{:.1f}", source.mean), fmt::format("{:.1f}", target.mean)});
    add("95th percentile", &SideStatistics::percentile_95);
    add("longest", &SideStatistics::longest);

    const auto& sizes = (source.coverage.size() > target.coverage.size() ? source : target).coverage;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const auto share = [&](const SideStatistics& side) {
            return fmt::format("{:.1f}%", i < side.coverage.size() ? 100 * side.coverage[i].share : 100.0);
        };
        table.push_back({fmt::format("coverage of the commonest {} words", with_commas(sizes[i].words)),
                         share(source), share(target)});
    }
    return table;
}

void print_statistics(const Corpus& corpus, const CodecOptions& codec, Index max_length) {
    const auto words = [&](std::string_view sentence) { return split_words(sentence, codec); };
    const CorpusStatistics statistics = corpus_statistics(corpus.pairs, words, max_length);
    fmt::print("{}\n\n{}\n{}", printable(corpus.name),
               text_table(pair_table(statistics, corpus.dropped, max_length)),
               text_table(side_table(statistics.source, statistics.target)));
}

std::array<std::filesystem::path, 3> part_paths(const std::filesystem::path& folder) {
    return {folder / "train.tsv", folder / "valid.tsv", folder / "test.tsv"};
}

void write_split(const Split& split, const std::filesystem::path& folder, const OutputFiles& output) {
    const std::array parts{&split.train, &split.valid, &split.test};
    const auto paths = part_paths(folder);
    std::map<std::filesystem::path, std::string> files;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        std::string& text = files[paths[i]];
        for (const SentencePair& pair : *parts[i]) text += as_line(pair);
    }
    output.write(files);
    for (std::size_t i = 0; i < parts.size(); ++i)
        fmt::print("{}: {} pairs\n", paths[i].string(), with_commas(std::ssize(*parts[i])));
}

}  // namespace

int data_command(Command& command) {
    std::vector<std::string> names;
    bool print = false;
    std::filesystem::path folder;
    SplitOptions split;
    CodecOptions codec;
    Index max_length = 50;
    double vary = 0;
    add_corpus(command, "CORPUS", names).required();
    command.option("--print", print, "Print the pairs as read: source, tab, target");
    command.option("--split DIR", folder,
                   "Write train.tsv, valid.tsv and test.tsv, which share no source sentence");
    command.option("--valid-size X", split.valid, "Of valid.tsv: a share below 1, or a number of pairs");
    command.option("--test-size X", split.test, "Of test.tsv, likewise");
    command
        .option("--vary P", vary,
                "Change this share of the names, numbers and typing, in --print or in train.tsv")
        .range(0, 1)
        .default_text("off");
    command.option("--seed N", split.seed, "Decides the split and the changes");
    OutputFiles output(command, "--split");
    command.option("--tokenizer NAME", codec.tokenizer, "What the statistics count")
        .choices({"words", "space"});
    command.option("--lowercase", codec.lowercase, "Count words in lower case");
    command.option("--max-length N", max_length, "Count the pairs with more tokens than this").range(1);
    CorpusFlags reading(command);
    command.example("heed data train.en train.fr");
    command.example("heed data pairs.csv --columns english,french --split parts --test-size 1000");
    command.parse();

    if (print && !folder.empty()) throw UsageError("give only one of --print, --split");
    for (const char* name : {"--valid-size", "--test-size", "--seed", "--overwrite"}) {
        if (vary > 0 && name == std::string("--seed")) continue;
        if (folder.empty() && command.given(name)) throw UsageError("{} needs --split DIR", name);
    }
    if (vary > 0 && !print && folder.empty()) throw UsageError("--vary needs --print or --split DIR");
    for (const char* name : {"--tokenizer", "--lowercase", "--max-length"}) {
        if ((print || !folder.empty()) && command.given(name)) {
            throw UsageError("{} applies to the statistics, not to --print or --split", name);
        }
    }
    for (const std::filesystem::path& path : part_paths(folder)) {
        if (!folder.empty() && exists(path)) output.claim(path);
    }

    Corpus corpus = CorpusFlags::read(names, reading.options());
    if (print) {
        if (vary > 0) corpus.pairs = vary_pairs(corpus.pairs, vary, split.seed);
        for (const SentencePair& pair : corpus.pairs) print_text(as_line(pair));
    } else if (!folder.empty()) {
        Split parts = split_corpus(std::move(corpus.pairs), split);
        if (vary > 0) parts.train = vary_pairs(parts.train, vary, split.seed);
        write_split(parts, folder, output);
    } else {
        print_statistics(corpus, codec, max_length);
    }
    return 0;
}

}  // namespace heed::cli
