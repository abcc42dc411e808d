#include "data/labelled.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "autograd/error.hpp"
#include "autograd/random.hpp"
#include "data/reading/readers.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

std::string as_label(const std::string& cell) {
    return fmt::to_string(fmt::join(split_at_spaces(to_lower(cell)), "_"));
}

TokenCounts count_values(const std::vector<SentencePair>& pairs, std::string SentencePair::* side) {
    TokenCounts counts;
    for (const SentencePair& pair : pairs) ++counts[as_label(pair.*side)];
    return counts;
}

// The first and last words stay, or a capital or a full stop would give the swap away.
void label_by_word_order(std::vector<SentencePair>& pairs) {
    Random random;
    for (SentencePair& pair : pairs) {
        std::vector<std::string> words = split_at_spaces(pair.source);
        if (words.size() >= 4 && random.chance(0.5)) {
            const std::int64_t i = 1 + random.below(std::ssize(words) - 3);
            std::swap(words[i], words[i + 1]);
        }
        const std::string sentence = join_with_spaces(words);
        pair = {sentence, sentence == single_spaced(pair.source) ? "in_order" : "swapped"};
    }
}

// The table reader knows a header by the names of languages. Here it shows in a first label that never
// recurs.
void drop_header(Corpus& corpus) {
    const SentencePair& first = corpus.pairs.front();
    const TokenCounts counts = count_values(corpus.pairs, &SentencePair::target);
    const auto singles =
        std::count_if(counts.begin(), counts.end(), [](const auto& one) { return one.second == 1; });
    const bool stands_out = singles == 1 || split_at_spaces(first.source).size() <= 2;
    if (counts.at(first.target) > 1 || !stands_out || counts.size() <= 2) return;
    corpus.notes.push_back(
        fmt::format("line {} is a header and was skipped; --no-header keeps it", corpus.lines[0]));
    corpus.pairs.erase(corpus.pairs.begin());
    corpus.lines.erase(corpus.lines.begin());
}

}  // namespace

Corpus read_labelled(const std::string& name, const ReadOptions& options) {
    Corpus corpus =
        detail::read_pairs({name}, {options, /*has_flags=*/true, /*labelled=*/options.revision > 0});
    corpus.alignments.clear();
    if (name.starts_with("builtin:")) label_by_word_order(corpus.pairs);

    const auto values = [&](std::string SentencePair::* side) {
        return std::ssize(count_values(corpus.pairs, side));
    };
    if (options.columns.empty() && values(&SentencePair::source) < values(&SentencePair::target)) {
        corpus.notes.emplace_back("the labels come before the sentences");
        for (SentencePair& pair : corpus.pairs) std::swap(pair.source, pair.target);
    }
    for (SentencePair& pair : corpus.pairs) pair.target = as_label(pair.target);
    if (options.header == Header::automatic) drop_header(corpus);

    const std::int64_t labels = values(&SentencePair::target);
    const std::int64_t rows = std::ssize(corpus.pairs);
    if (labels < 2 || labels > std::clamp<std::int64_t>(rows / 2, 20, max_labels) || labels == rows) {
        throw Error(
            "{}: rows with a label: {}; different labels: {}. There must be from 2 to {}, and they must "
            "recur; --columns names the sentence's column and the label's",
            corpus.name, rows, labels, max_labels);
    }
    const TokenCounts counts = count_values(corpus.pairs, &SentencePair::target);
    for (const auto& [label, count] : counts) {
        if (options.revision > 0 && (counts.contains(label + ".") || counts.contains(label + ".0")))
            throw Error("{}: the label {} is also written with . or .0 after it", corpus.name, label);
    }
    // So that a stray one, such as "n/a", is seen.
    std::string listed;
    for (const std::string& label : shortlist(counts, {.max_words = 20}))
        listed += fmt::format(", {:.30} ({})", label, counts.at(label));
    corpus.notes.push_back(
        fmt::format("{} labels{}{}", labels, listed.replace(0, 1, ":"), labels > 20 ? ", ..." : ""));
    return corpus;
}

Codecs learn_label_codecs(const std::vector<SentencePair>& pairs, const CodecOptions& options) {
    const Vocabulary labels(shortlist(count_values(pairs, &SentencePair::target)));
    if (options.uses_bpe()) throw Error("learn_label_codecs: the tokenizer must be words or space");
    return {.source = learn_codecs(pairs, options).source, .target = Codec({.tokenizer = "space"}, labels)};
}

}  // namespace heed
