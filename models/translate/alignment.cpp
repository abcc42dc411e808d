#include "models/alignment.hpp"

#include <algorithm>
#include <numeric>

#include "data/tokenizer.hpp"
#include "models/unknown_words.hpp"

namespace heed {
namespace {

// A sentence's tokens, gathered into units. </s> is the last of both.
struct Grouping {
    std::vector<std::string> labels;  // one for each unit
    std::vector<int> unit_of;         // one for each token
};

// `word_of` says which word each token is part of.
Grouping group(const Codec& codec, const std::vector<std::string>& tokens, const std::vector<int>& word_of,
               Units units) {
    const auto continues = [&](std::size_t i) {
        if (i == 0 || units == Units::pieces || codec.options().tokenizer == "space") return false;
        if (units == Units::words) return word_of[i] == word_of[i - 1];
        return parse_token(tokens[i - 1]).joins_right || parse_token(tokens[i]).joins_left;
    };
    Grouping grouping;
    std::vector<std::vector<std::string>> members;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!continues(i)) members.emplace_back();
        members.back().push_back(tokens[i]);
        grouping.unit_of.push_back(std::ssize(members) - 1);
    }
    const bool spell_out =
        codec.bpe() != nullptr && units == Units::words;  // one piece may be a byte: <0x3E>
    for (const auto& unit : members) {
        grouping.labels.push_back(unit.size() == 1 && !spell_out ? codec.label(unit[0]) : codec.join(unit));
    }
    grouping.unit_of.push_back(std::ssize(members));
    grouping.labels.emplace_back("</s>");
    return grouping;
}

Grouping group(const Codec& codec, const std::string& text, Units units) {
    return group(codec, codec.tokens(text), codec.word_indices(text), units);
}

AttentionMap merged(std::string translation, const Grouping& source, const Grouping& target,
                    const Tensor& attention) {
    const Shape expected{std::ssize(target.unit_of), std::ssize(source.unit_of)};
    if (attention.shape() != expected) {
        throw Error("attention map: the weights are {}; these sentences need {}", attention.shape(),
                    to_string(expected));
    }
    std::vector weights(target.labels.size(), std::vector<double>(source.labels.size()));
    std::vector<int> rows_in(target.labels.size());
    for (const int row : target.unit_of) ++rows_in[row];

    const std::vector<double> values = attention.to_vector();
    auto value = values.begin();
    for (const int row : target.unit_of) {
        for (const int column : source.unit_of) weights[row][column] += *value++ / rows_in[row];
    }
    return {std::move(translation), source.labels, target.labels, std::move(weights)};
}

}  // namespace

void require_attention(const TranslationModel& model, std::string_view consequence) {
    if (has_attention(*model.translator)) return;
    throw Error(
        "this {} model has no attention, so {}: its decoder sees the whole source as one fixed vector, the "
        "same "
        "for every word that it writes. Train one with --model rnnsearch",
        model.config.model, consequence);
}

AttentionMap attention_map(const TranslationModel& model, const std::string& source,
                           const SearchOptions& search, Units units) {
    require_attention(model);
    SearchOptions options = search;
    options.keep_attention = true;
    const Codec& codec = model.codecs.target;
    std::vector<Hypothesis> found = model.search({source}, options)[0];
    // A source without a token still has </s> to look at.
    if (found.empty()) found = beam_search(*model.translator, {Sentence()}, options)[0];
    const Hypothesis& best = found[0];
    const std::string translation = codec.decode(best.words);
    std::vector<int> word_of(best.words.size());
    std::iota(word_of.begin(), word_of.end(), 0);

    // Pieces do not say where a word ends and its punctuation begins; only cutting the text again does.
    AttentionMap map =
        codec.bpe() != nullptr && units == Units::words
            ? forced_attention_map(model, {source, translation}, units)
            : merged(translation, group(model.codecs.source, source, units),
                     group(codec, codec.tokens_of(best.words), word_of, units), best.attention);
    map.cut_short = best.cut_short;
    return map;
}

AttentionMap forced_attention_map(const TranslationModel& model, const SentencePair& pair, Units units) {
    require_attention(model);
    const auto scored =
        score(*model.translator, encode_pairs({pair}, model.codecs), {.keep_attention = true, .threads = 1});
    return attention_map_of(model.codecs, pair, scored[0].attention, units);
}

AttentionMap attention_map_of(const Codecs& codecs, const SentencePair& pair, const Tensor& attention,
                              Units units) {
    return merged(pair.target, group(codecs.source, pair.source, units),
                  group(codecs.target, pair.target, units), attention);
}

Alignment strongest_links(const AttentionMap& map) {
    Alignment links;
    for (int target = 0; target + 1 < std::ssize(map.target) && map.source.size() > 1; ++target) {
        const std::vector<double>& row = map.weights[target];
        const int source = std::max_element(row.begin(), row.end() - 1) - row.begin();
        links.push_back({.source = source, .target = target});
    }
    return links;
}

}  // namespace heed
