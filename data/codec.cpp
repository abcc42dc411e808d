#include "data/codec.hpp"

#include <utility>

#include "autograd/error.hpp"
#include "data/metrics/bleu_text.hpp"
#include "data/text/case_marks.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed {

void validate(const CodecOptions& options) {
    if (options.tokenizer != "words" && !options.uses_bpe() && options.tokenizer != "space") {
        throw Error("tokenizer is \"{}\"; it must be words, bpe, shared-bpe or space", options.tokenizer);
    }
    if (options.max_words < 0)
        throw Error("max_words is {}; it must be 0 (no limit) or more", options.max_words);
    if (options.min_count < 1) throw Error("min_count is {}; it must be 1 or more", options.min_count);
    if (options.bpe_merges < 0) throw Error("bpe_merges is {}; it must be 0 or more", options.bpe_merges);
}

CodecOptions CodecOptions::for_target() const {
    CodecOptions target = *this;
    target.normalize = false;
    return target;
}

std::vector<std::string> split_words(std::string_view text, const CodecOptions& options) {
    const auto split = options.tokenizer == "space" ? split_at_spaces : tokenize;
    const bool normalizes = options.normalize && options.tokenizer != "space";
    if (!normalizes && !options.lowercase) return split(text);
    // Any change would hide bytes that are not UTF-8, which `split` must see and refuse.
    if (find_invalid_utf8(text) != std::string_view::npos) return split(text);
    const std::string line = normalizes ? normalize_typing(text) : std::string(text);
    // In a line that is all capitals, case says nothing about any word.
    const bool shouts =
        normalizes && options.is_shared() && line.find(' ') != line.npos && line == to_upper(line);
    if (!options.lowercase && !shouts) return split(line);
    return split(options.lowercase_as_metrics ? detail::python_lower(line) : to_lower(line));
}

Codec::Codec(CodecOptions options, Vocabulary vocabulary, std::shared_ptr<const Bpe> bpe)
    : options_(std::move(options)), vocabulary_(std::move(vocabulary)), bpe_(std::move(bpe)) {
    validate(options_);
    if (options_.uses_bpe() != (bpe_ != nullptr)) {
        throw Error("Codec: the BPE tokenizers, and no others, need BPE merges");
    }
    if (!bpe_) return;
    for (const std::string& token : byte_tokens()) {
        if (!vocabulary_.contains(token))
            throw Error("Codec: the BPE vocabulary lacks the byte token {}", token);
    }
}

Sentence Codec::encode(std::string_view text) const {
    Sentence ids;
    for (const std::string& token : tokens(text)) ids.push_back(vocabulary_.id(token));
    return ids;
}

std::string Codec::decode(const Sentence& ids) const {
    Sentence visible = ids;
    std::erase_if(visible, [](TokenId id) { return id == padding_id || id == start_id || id == end_id; });
    return join(tokens_of(visible));
}

std::vector<std::string> Codec::tokens(std::string_view text) const {
    std::vector<std::string> all;
    for (const std::string& word : words(text)) {
        for (std::string& piece : pieces(word)) all.push_back(std::move(piece));
    }
    return all;
}

std::vector<std::string> Codec::pieces(const std::string& word) const {
    if (!bpe_) return {word};
    return options_.is_shared() ? detail::split_marking_case(word, *bpe_, vocabulary_)
                                : bpe_->split(word, vocabulary_);
}

std::vector<int> Codec::word_indices(std::string_view text) const {
    std::vector<int> indices;
    int index = 0;
    for (const std::string& word : words(text)) {
        indices.insert(indices.end(), pieces(word).size(), index++);
    }
    return indices;
}

std::vector<std::string> Codec::tokens_of(const Sentence& ids) const {
    std::vector<std::string> result;
    result.reserve(ids.size());
    for (const TokenId id : ids) result.push_back(vocabulary_.token(id));
    return result;
}

std::string Codec::join(const std::vector<std::string>& tokens) const {
    if (bpe_) return join_pieces(options_.is_shared() ? detail::apply_case_marks(tokens) : tokens);
    return options_.tokenizer == "space" ? join_with_spaces(tokens) : detokenize(tokens);
}

std::string Codec::label(const std::string& token) const {
    if (options_.tokenizer == "space") return token;
    const std::string text = parse_token(token).text;
    return text.empty() ? "<join>" : text;
}

Codecs learn_codecs(const std::vector<SentencePair>& pairs, const CodecOptions& options) {
    validate(options);
    TokenCounts source;
    TokenCounts target;
    for (const SentencePair& pair : pairs) {
        for (const std::string& word : split_words(pair.source, options)) ++source[word];
        for (const std::string& word : split_words(pair.target, options.for_target())) ++target[word];
    }
    return detail::codecs_for(source, target, options);
}

Codecs detail::codecs_for(const TokenCounts& source, const TokenCounts& target, const CodecOptions& options) {
    const ShortlistOptions limits{.max_words = options.max_words, .min_count = options.min_count};
    if (!options.uses_bpe()) {
        return {{options, Vocabulary(shortlist(source, limits))},
                {options.for_target(), Vocabulary(shortlist(target, limits))}};
    }
    TokenCounts both = source;
    for (const auto& [word, count] : target) both[word] += count;
    if (!options.is_shared()) {
        const auto bpe = std::make_shared<const Bpe>(learn_merges(both, options.bpe_merges));
        return {{options, bpe->vocabulary_for(source, limits), bpe},
                {options.for_target(), bpe->vocabulary_for(target, limits), bpe}};
    }
    both = without_case(both);
    TokenCounts without_digits = both;
    std::erase_if(without_digits, [](const auto& word) {
        return word.first.find_first_of("0123456789") != std::string::npos;
    });
    const auto bpe = std::make_shared<const Bpe>(learn_merges(without_digits, options.bpe_merges));
    const Vocabulary shared = with_case_marks(bpe->vocabulary_for(both, limits));
    return {{options, shared, bpe}, {options.for_target(), shared, bpe}};
}

}  // namespace heed
