// The sentences that chapters 8, 9 and 11 learn from: the built-in corpus, or the one that the reader named.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "data/builtin.hpp"
#include "data/corpus.hpp"
#include "data/split.hpp"
#include "models/translator.hpp"
#include "tutorials/common/chapter.hpp"

namespace book {

using namespace heed;

struct Data {
    // Keeps the pairs of up to `longest` words.
    Data(const Chapter& chapter, int longest) : is_builtin(chapter.corpus.empty()) {
        learn(is_builtin ? generate(longest) : read(chapter.corpus, longest));
    }
    explicit Data(int longest) : is_builtin(true) { learn(generate(longest)); }

    // [sizes]
    ModelConfig config() const {
        return {.source_words = codecs.source.vocabulary().size(),  // K_x
                .target_words = codecs.target.vocabulary().size(),  // K_y
                .embedding = 32,                                    // m
                .hidden = 64,                                       // n
                .maxout = 32,                                       // l
                .alignment = 32};                                   // n', from chapter 10 on
    }
    // [/sizes]

    // A pair to show. The reader's corpus may lack its words, and offers one of about the same length.
    Example sample(const SentencePair& pair) const {
        if (is_builtin) return encode_pairs({pair}, codecs)[0];
        const Index length = std::ssize(codecs.source.words(pair.source));
        return *std::min_element(valid.begin(), valid.end(), [&](const Example& a, const Example& b) {
            return std::abs(std::ssize(a.source) - length) < std::abs(std::ssize(b.source) - length);
        });
    }

    void print(const Example& example, const Sentence& translation) const {
        fmt::print("source     {}\nreference  {}\nmodel      {}\n\n", codecs.source.decode(example.source),
                   codecs.target.decode(example.target), codecs.target.decode(translation));
    }

    // A claim about what a model learns need not hold on the reader's corpus.
    void claim_if_builtin(bool holds, std::string_view text) const {
        if (is_builtin) claim(holds, text);
    }

    bool is_builtin;
    Codecs codecs;
    std::vector<Example> train, valid;
    std::vector<SentencePair> valid_text;
    std::vector<Alignment> valid_links;  // only the built-in corpus knows which word translates which

private:
    static inline const CodecOptions options{.lowercase = true, .max_words = 2000};

    void learn(const Split& split) {
        codecs = learn_codecs(split.train, options);
        train = encode_pairs(split.train, codecs);
        valid = encode_pairs(split.valid, codecs);
        valid_text = split.valid;
    }

    Split generate(int longest) {
        Split split;
        for (const AlignedPair& pair : builtin_corpus("train", {.max_length = longest})) {
            split.train.push_back({pair.source, pair.target});
        }
        for (const AlignedPair& pair : builtin_corpus("valid", {.count = 450, .max_length = longest})) {
            split.valid.push_back({pair.source, pair.target});
            valid_links.push_back(pair.links);
        }
        return split;
    }

    static Split read(const std::vector<std::string>& files, int longest) {
        Corpus corpus = read_corpus(files);
        for (const std::string& note : corpus.notes) fmt::print(stderr, "{}\n", note);
        std::erase_if(corpus.pairs, [&](const SentencePair& pair) {
            return std::ssize(split_words(pair.source, options)) > longest ||
                   std::ssize(split_words(pair.target, options)) > 2 * longest;
        });
        if (corpus.pairs.size() >= 20) {
            if (Split split = hold_out(corpus.pairs); !split.valid.empty()) return split;
        }
        throw Error("{}: {} pairs have a source of at most {} words; this chapter needs 20 different ones",
                    corpus.name, corpus.pairs.size(), longest);
    }
};

// One label for each word, and one for </s>.
inline std::vector<std::string> labels(const Codec& codec, Sentence words) {
    words.push_back(end_id);
    std::vector<std::string> tokens = codec.tokens_of(words);
    for (std::string& token : tokens) token = codec.label(token);
    return tokens;
}

}  // namespace book
