#include "models/unknown_words.hpp"

#include <algorithm>
#include <utility>

#include "autograd/graph.hpp"
#include "data/reading/readers.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

// The source's tokens, one for each id that the model saw, in their own letter case.
std::vector<std::string> tokens_as_written(const Codec& codec, std::string_view source) {
    CodecOptions cased = codec.options();
    cased.lowercase = false;
    std::vector<std::string> seen = codec.tokens(source), written = split_words(source, cased);
    return written.size() == seen.size() ? written : seen;
}

// The source position that target position `i` attends to most. An unknown word hardly ever translates </s>
// or a punctuation mark that the model knows, so `passed_over` positions count only if there is no other.
std::size_t attended(const Tensor& attention, Index i, const std::vector<bool>& passed_over) {
    const auto claim = [&](Index j) { return std::pair(!passed_over[j], attention.at({i, j})); };
    Index best = 0;
    for (Index j = 1; j < std::ssize(passed_over); ++j) best = claim(j) > claim(best) ? j : best;
    return best;
}

const std::string* look_up(const Dictionary& dictionary, const std::string& word) {
    auto entry = dictionary.find(word);
    if (entry == dictionary.end()) entry = dictionary.find(to_lower(word));
    return entry == dictionary.end() ? nullptr : &entry->second;
}

// O' in O'Brien.
bool is_elided(const std::string& token) {
    const TokenParts parts = parse_token(token);
    return parts.joins_right && !parts.joins_left && parts.text != "'" && parts.text != "’" &&
           (parts.text.ends_with('\'') || parts.text.ends_with("’"));
}

// "chien 0.93"
bool ends_in_number(const SentencePair& entry) {
    const std::size_t space = entry.target.rfind(' ');
    return space != std::string::npos &&
           entry.target.find_first_not_of("0123456789.-e", space + 1) == std::string::npos;
}

}  // namespace

Dictionary read_dictionary(const std::string& path, std::vector<std::string>* notes) {
    Corpus entries = detail::read_word_list(path);
    if (2 * std::count_if(entries.pairs.begin(), entries.pairs.end(), ends_in_number) >
        std::ssize(entries.pairs)) {
        throw Error("{}: its lines end in numbers; keep only each word and its best translation", path);
    }
    const auto several_words = [](const SentencePair& entry) {
        return entry.source.find(' ') != std::string::npos;
    };
    const auto unusable = std::erase_if(entries.pairs, several_words) + entries.dropped.empty_source +
                          entries.dropped.empty_target;
    if (entries.pairs.empty()) throw Error("{}: no line holds one word and then its translation", path);
    if (unusable > 0) {
        entries.notes.push_back(
            fmt::format("lines left out, since they are not one word and its translation: {}", unusable));
    }
    if (notes != nullptr) notes->insert(notes->end(), entries.notes.begin(), entries.notes.end());
    Dictionary dictionary;
    for (auto& [word, translation] : entries.pairs)
        dictionary.try_emplace(std::move(word), std::move(translation));
    return dictionary;
}

bool has_attention(const Translator& model) {
    const NoGrad no_grad;
    return model.step(Tensor::ids({start_id}), model.encode(pad({{unknown_id}}))).attention.defined();
}

std::string replace_unknown_words(const Codecs& codecs, std::string_view source, const Hypothesis& hypothesis,
                                  const Dictionary& dictionary) {
    const Sentence& ids = hypothesis.words;
    const Sentence source_ids = codecs.source.encode(source);
    // BPE can spell anything, so it has no unknown word to replace.
    if (codecs.target.bpe() != nullptr || source_ids.empty() ||
        std::count(ids.begin(), ids.end(), unknown_id) == 0) {
        return codecs.target.decode(ids);
    }
    const Shape expected{std::ssize(ids) + 1, std::ssize(source_ids) + 1};
    if (!hypothesis.attention.defined() || hypothesis.attention.shape() != expected) {
        throw Error(
            "replace_unknown_words: the hypothesis needs attention weights of shape {}; search this "
            "source with keep_attention, on a model that has attention",
            to_string(expected));
    }

    const std::vector<std::string> written = tokens_as_written(codecs.source, source);
    const bool has_markers = codecs.source.options().tokenizer != "space";
    std::vector<bool> passed_over(written.size());
    for (std::size_t j = 0; j < written.size(); ++j) {
        passed_over[j] = source_ids[j] != unknown_id && codecs.source.label(written[j]) != written[j];
    }
    const auto copies = [&](Index i, std::size_t j) {
        return i < std::ssize(ids) && ids[i] == unknown_id &&
               attended(hypothesis.attention, i, passed_over) == j;
    };

    CodecOptions cased = codecs.target.options();
    cased.lowercase = false;
    std::vector<std::string> tokens;
    for (Index i = 0; i < std::ssize(ids); ++i) {
        if (ids[i] != unknown_id) {
            tokens.push_back(codecs.target.vocabulary().token(ids[i]));
            continue;
        }
        const std::size_t j = attended(hypothesis.attention, i, passed_over);
        if (const std::string* entry = look_up(dictionary, codecs.source.label(written[j]))) {
            for (std::string& token : split_words(*entry, cased)) tokens.push_back(std::move(token));
            continue;
        }
        tokens.push_back(written[j]);
        // Left alone, O' would join whatever word comes next.
        if (has_markers && is_elided(written[j]) && !copies(i + 1, j + 1))
            tokens.push_back(written.at(j + 1));
    }
    return codecs.target.join(tokens);
}

}  // namespace heed
