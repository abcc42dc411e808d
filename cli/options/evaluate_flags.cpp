#include "cli/options/evaluate_flags.hpp"

#include <algorithm>

#include "cli/options/notes.hpp"
#include "cli/output.hpp"
#include "data/lines.hpp"
#include "data/split.hpp"
#include "data/tokenizer.hpp"

namespace heed::cli {
namespace {

std::vector<GoldAlignment> read_links(const std::string& path) {
    std::vector<GoldAlignment> gold;
    for (const std::string& line : read_lines(path)) {
        try {
            gold.push_back(parse_links(line));
        } catch (const Error& error) {
            throw Error("{}, line {}: {}", path, gold.size() + 1, error.what());
        }
    }
    return gold;
}

// The links have a line for each pair, or for each row of the corpus with its empty ones. Blank lines may
// follow. `rows` has those empty ones still in place.
std::vector<GoldAlignment> links_of_pairs(const std::string& path, const Corpus& corpus, const Corpus& rows) {
    std::vector<GoldAlignment> gold = read_links(path);
    const auto is_pair = [](const SentencePair& row) { return !row.source.empty() && !row.target.empty(); };
    const std::size_t rows_used =
        rows.pairs.rend() - std::find_if(rows.pairs.rbegin(), rows.pairs.rend(), is_pair);
    while (gold.size() > rows_used && gold.back() == GoldAlignment{}) gold.pop_back();

    if (gold.size() == corpus.pairs.size()) return gold;
    if (gold.size() < rows_used || gold.size() > rows.pairs.size()) {
        throw Error("{} has {} lines, but {} has {} pairs; give one line of links for each pair", path,
                    gold.size(), corpus.name, corpus.pairs.size());
    }
    std::vector<GoldAlignment> kept;
    for (std::size_t row = 0; row < rows_used; ++row) {
        if (is_pair(rows.pairs[row])) kept.push_back(gold[row]);
    }
    return kept;
}

bool splits_at_spaces_only(const Codec& codec, const std::vector<SentencePair>& pairs) {
    return std::all_of(pairs.begin(), pairs.end(), [&](const SentencePair& pair) {
        const std::string text = pair.source + " " + pair.target;
        return codec.words(text).size() == split_at_spaces(text).size();
    });
}

}  // namespace

UnitsFlag::UnitsFlag(Command& command, const std::string& help) {
    command
        .option("--units NAME", name_,
                help + ": words and punctuation, a BPE model's pieces, or what stands between spaces")
        .choices({"words", "pieces", "spaces"});
}

Units UnitsFlag::value() const {
    return name_ == "words" ? Units::words : name_ == "pieces" ? Units::pieces : Units::spaces;
}

TestFlags::TestFlags(Command& command)
    : command_(command), units_(command, "What --links counts"), corpus_(command), form_(command) {
    add_search(command, search_);
    add_bleu(command, bleu_);
    command.option("--replace-unk", replace_unknown_,
                   "For an unknown word, copy the one that attention points at");
    command.option("--dictionary FILE", dictionary_, "Translations of copied words; implies --replace-unk");
    command.option("--links FILE", links_, "Gold alignments, a line for each pair: 0-0 1-2 2?1");
    add_corpus(command, "--train CORPUS", train_,
               "The training pairs, to tell which sources and names were seen");
}

TestSet TestFlags::read(const std::vector<std::string>& names, const Codec& codec) const {
    const bool tokenised = codec.options().tokenizer == "space";
    if (tokenised && !command_.given("--tokenize")) {
        note("This model reads tokenised text. Published scores on such text use --tokenize none.");
    }
    ReadOptions options = corpus_.options(codec.options());
    std::vector<std::string> direction;
    TestSet set{.corpus = CorpusFlags::read(names, options, &direction)};
    if (!train_.empty()) {
        set.seen = CorpusFlags::read(train_, options, &direction).pairs;
        set.overlap = {count_seen_sources(set.corpus.pairs, set.seen), std::ssize(set.corpus.pairs)};
    }
    std::vector<std::string> decisions;
    if (!dictionary_.empty()) set.dictionary = read_dictionary(dictionary_, &decisions);
    note_decisions(dictionary_, decisions);
    std::vector<std::string> references;
    for (const SentencePair& pair : set.corpus.pairs) references.push_back(pair.target);
    set.tokenize = (tokenised ? bleu_ : suited_to(references, bleu_, command_)).tokenize;
    if (links_.empty()) return set;

    options.keep_empty = true;
    set.gold = links_of_pairs(links_, set.corpus,
                              set.corpus.dropped.total() == 0 ? set.corpus : read_corpus(names, options));
    if (!command_.given("--units") && !splits_at_spaces_only(codec, set.corpus.pairs)) {
        throw UsageError(
            "this model splits punctuation from words, so the positions in {} can be read in two ways. Give "
            "--units spaces if they count what stands between spaces, as word aligners do, or --units words "
            "if they count as `heed align` does",
            links_);
    }
    return set;
}

TestResult TestFlags::test(const TranslationModel& model, const TestSet& set, bool replace_unknown) const {
    EvaluationOptions options{.search = search_,
                              .bleu = bleu_,
                              .replace_unknown = replace_unknown,
                              .dictionary = set.dictionary,
                              .gold = set.gold,
                              .gold_units = units_.value()};
    if (!set.tokenize.empty()) options.bleu.tokenize = set.tokenize;
    // The built-in corpus's own links join words and punctuation, which --tokenizer space does not part.
    if (set.gold.empty() && model.codecs.source.options().tokenizer != "space") {
        for (const Alignment& links : set.corpus.alignments) options.gold.push_back({.sure = links});
        options.gold_units = Units::words;
    }
    const Corpus& corpus = set.corpus;
    options.place = [&](std::size_t i) {
        return i < corpus.lines.size() ? fmt::format("{}, line {}", corpus.name, corpus.lines[i])
                                       : fmt::format("pair {}", i + 1);
    };
    TestResult result{.evaluation = evaluate(model, corpus.pairs, options), .overlap = set.overlap};
    if (const std::vector<std::size_t>& cut_short = result.evaluation.cut_short; !cut_short.empty()) {
        const std::size_t others = cut_short.size() - 1;
        note(fmt::format("{}: {}{}", options.place(cut_short[0]), detail::cut_short_note,
                         others > 0 ? fmt::format(", as were {} more", others) : ""));
    }
    const std::vector<std::string>& translations = result.evaluation.translations;
    result.names = names_kept(set.corpus.pairs, translations);
    if (!set.seen.empty()) result.unseen_names = names_kept(set.corpus.pairs, translations, set.seen);
    return result;
}

}  // namespace heed::cli
