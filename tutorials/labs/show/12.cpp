// Your analysis of a translator: ./run lab show 12 [MODEL SOURCE TARGET]. Without them, it trains a small
// one.
#include <fmt/ranges.h>

#include "12_analysis.hpp"
#include "tutorials/common/chapter.hpp"
#include "tutorials/labs/show/alignment.hpp"
#include "tutorials/labs/show/files.hpp"
#include "viz/plot.hpp"
#include "viz/text.hpp"

namespace {

using namespace show;

struct Translated {
    std::vector<Words> plain, replaced;  // as written, and with each <unk> replaced
    std::vector<double> scores;          // log p(reference)
    int search_errors = 0;
};

Translated translate(const RNNsearch& model, const Languages& languages, const Text& test) {
    Translated all;
    heed::ProgressBar bar;
    for (const Example& example : languages.examples(test)) {
        const Partial found = beam(model, example.source, /*width=*/5);
        const Words& source = test.sources[all.plain.size()];
        all.plain.push_back(languages.target.decode(found.words));
        all.replaced.push_back(
            replace_unknown(all.plain.back(), source, align(model, {example.source, found.words})));
        all.scores.push_back(log_probability(model, example));
        all.search_errors += is_search_error(model, example, found);
        bar.update(
            {.done = std::ssize(all.plain), .total = std::ssize(test.sources), .label = "translating"});
    }
    return all;
}

// Prints each kind of fault, with its commonest words. Returns the sentence with the most faults for its
// length.
std::size_t print_faults(const std::vector<Words>& translations, const std::vector<Words>& references,
                         const heed::Codec& codec) {
    std::map<std::string, Words> kinds;
    std::vector<double> shares;
    for (std::size_t k = 0; k < translations.size(); ++k) {
        const Faults faults = find_faults(translations[k], references[k]);
        const std::map<std::string, Words> found{{"unknown", faults.unknown},
                                                 {"repeated", faults.repeated},
                                                 {"wrong", faults.wrong},
                                                 {"missing", faults.missing}};
        shares.push_back(0);
        for (const auto& [kind, words] : found) {
            kinds[kind].insert(kinds[kind].end(), words.begin(), words.end());
            shares.back() += 1.0 * words.size() / (references[k].size() + 10);
        }
    }
    for (const auto& [kind, words] : kinds) {
        Vocabulary ranked;
        ranked.learn({words}, /*min_count=*/1);
        ranked.words.resize(std::min<std::size_t>(ranked.words.size(), heed::reserved_ids + 8));
        Words commonest(ranked.words.begin() + heed::reserved_ids, ranked.words.end());
        for (std::string& word : commonest) word = codec.label(word);
        fmt::print("{:9} {:5}   {}\n", kind, words.size(),
                   heed::printable(fmt::format("{}", fmt::join(commonest, " "))));
    }
    return std::max_element(shares.begin(), shares.end()) - shares.begin();
}

void analyse(const book::Chapter& lab, const RNNsearch& model, const Languages& languages, const Text& test) {
    const Translated all = translate(model, languages, test);
    book::section("Scores");
    fmt::print("perplexity {:.2f}\n", perplexity(model, languages.examples(test)));
    fmt::print("BLEU {:.2f}, and {:.2f} with <unk> replaced\n", bleu(all.plain, test.targets),
               bleu(all.replaced, test.targets));
    fmt::print("search errors in {} of {} sentences\n", all.search_errors, test.sources.size());
    book::section("Faulty words, and the commonest of each kind");
    const std::size_t worst =
        print_faults(all.plain, test.targets, heed::Codec(languages.tokens, heed::Vocabulary()));
    book::section("The worst translation");
    const auto text = [&](const Words& words) { return heed::printable(joined(words, languages.tokens)); };
    fmt::print("source     {}\nreference  {}\nyours      {}\n\n", text(test.sources[worst]),
               text(test.targets[worst]), text(all.plain[worst]));

    heed::Series by_length;
    for (const auto& [most, score] : bleu_by_length(test.sources, all.plain, test.targets, /*width=*/5)) {
        by_length.x.push_back(most);
        by_length.y.push_back(score);
    }
    lab.save("bleu.svg", heed::svg_plot({.title = "BLEU by length",
                                         .x = {"source words, at most"},
                                         .y = {.label = "BLEU", .min = 0},
                                         .series = {by_length}}));
    lab.save("worst.svg", heed::svg_heat_map(heat_map(model, languages, test.sources[worst],
                                                      languages.target.encode(all.plain[worst])),
                                             "The worst translation"));
    std::string lines;
    for (const Words& translation : all.plain) lines += joined(translation, languages.tokens) + "\n";
    lab.save("translations.txt", lines);
    lab.save("scores.txt", fmt::format("{:.6f}\n", fmt::join(all.scores, "\n")));
}

void run(const book::Chapter& lab) {
    if (lab.corpus.empty()) {
        const SmallRun<RNNsearch> trained{lab.quick};
        analyse(lab, trained.model, trained.languages,
                builtin("valid", {.count = lab.quick ? 10 : 300, .max_length = 30}));
    } else if (lab.corpus.size() == 1) {
        throw heed::Error("after the model, name the text to translate: MODEL SOURCE TARGET");
    } else {
        const Loaded loaded = load(lab.corpus[0]);
        const Words files(lab.corpus.begin() + 1, lab.corpus.end());
        analyse(lab, loaded.model, loaded.languages,
                read_text(files, loaded.languages.tokens, /*max_length=*/200));
    }
}

}  // namespace

int main(int argc, char** argv) { return book::main(argc, argv, run, {.corpus = true}); }
