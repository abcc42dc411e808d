// From text to ids and back: one language's tokeniser, its BPE if any, and its vocabulary.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/bpe.hpp"
#include "data/pair.hpp"
#include "data/vocabulary.hpp"

namespace heed {

struct CodecOptions {
    std::string tokenizer{"words"};  // words, bpe, shared-bpe or space
    bool lowercase{false};
    std::int64_t max_words{30'000};   // for each language; 0 for no limit
    std::int64_t min_count{1};        // rarer words are unknown; rarer BPE pieces are split
    std::int64_t bpe_merges{8'000};   // for both languages together
    bool lowercase_as_metrics{true};  // İ keeps its dot and a final Σ is ς; false in older model files
    bool normalize{false};            // sources go through normalize_typing, as in every preset

    bool uses_bpe() const { return tokenizer == "bpe" || is_shared(); }

    // BPE that makes copying easy to learn. Both languages have one vocabulary, every digit is a piece, and
    // letter case is a token of its own: "Paris" is <capital>￭ paris.
    bool is_shared() const { return tokenizer == "shared-bpe"; }

    CodecOptions for_target() const;  // a model should write as its corpus does, so this does not normalise
};

void validate(const CodecOptions& options);  // throws an Error that names the option

// What Codec::words gives, for use before there is a vocabulary.
std::vector<std::string> split_words(std::string_view text, const CodecOptions& options);

// Never changes once made, so threads may share one.
class Codec {
public:
    Codec() = default;
    Codec(CodecOptions options, Vocabulary vocabulary, std::shared_ptr<const Bpe> bpe = nullptr);

    Sentence encode(std::string_view text) const;   // appends no </s>
    std::string decode(const Sentence& ids) const;  // leaves out padding, <s> and </s>

    // Words and punctuation, before BPE: what sentence lengths count.
    std::vector<std::string> words(std::string_view text) const { return split_words(text, options_); }

    // One token for each id of encode(text), with unknown words as written, and the word that each is part
    // of.
    std::vector<std::string> tokens(std::string_view text) const;
    std::vector<int> word_indices(std::string_view text) const;
    std::vector<std::string> pieces(const std::string& word) const;  // the tokens of one of words()

    std::vector<std::string> tokens_of(const Sentence& ids) const;   // one for each id, reserved ones too
    std::string join(const std::vector<std::string>& tokens) const;  // undoes tokens(text)
    std::string label(const std::string& token) const;               // without markers, for display

    const Vocabulary& vocabulary() const { return vocabulary_; }
    const CodecOptions& options() const { return options_; }
    const Bpe* bpe() const { return bpe_.get(); }  // null unless the options use BPE

private:
    CodecOptions options_;
    Vocabulary vocabulary_;
    std::shared_ptr<const Bpe> bpe_;
};

struct Codecs {
    Codec source{}, target{};
};

// BPE merges are learned on both languages at once, so that names and numbers split alike.
Codecs learn_codecs(const std::vector<SentencePair>& pairs, const CodecOptions& options = {});

namespace detail {
Codecs codecs_for(const TokenCounts& source, const TokenCounts& target, const CodecOptions& options);
}  // namespace detail

// A model file's source_vocabulary, target_vocabulary and, with BPE, bpe_merges: JSON arrays of strings.
// lowercase_as_metrics and normalize are recorded too, and are read from there, not from `options`.
std::map<std::string, std::string> to_metadata(const Codecs& codecs);
Codecs codecs_from_metadata(const std::map<std::string, std::string>& metadata, const CodecOptions& options);

}  // namespace heed
