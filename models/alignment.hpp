// From a model's attention to an alignment of words (the paper's Figure 3).
#pragma once

#include <string>
#include <vector>

#include "models/translation_model.hpp"

namespace heed {

// What a row or a column stands for, and so what a link's positions count.
enum class Units {
    words,   // words and punctuation, as the model's tokeniser cuts them before any BPE
    pieces,  // the tokens that the model reads and writes: only with BPE do they differ from words
    spaces   // what stands between spaces, as word aligners count
};

// Both sentences end with </s>. A unit of several tokens has the sum of their columns and the mean of their
// rows, so every row sums to 1.
struct AttentionMap {
    std::string translation{};
    std::vector<std::string> source{}, target{};
    std::vector<std::vector<double>> weights{};  // [target, source]
    bool cut_short = false;                      // the length limit ended the model's own translation
};

// Throws an Error that explains why, if the model has no attention.
void require_attention(const TranslationModel& model,
                       std::string_view consequence = "there is no alignment to show");

// Where the model looks as it writes its own translation, or is made to write a given one.
AttentionMap attention_map(const TranslationModel& model, const std::string& source,
                           const SearchOptions& search = {}, Units units = Units::words);
AttentionMap forced_attention_map(const TranslationModel& model, const SentencePair& pair,
                                  Units units = Units::words);

// The same from the attention that score() kept for this pair.
AttentionMap attention_map_of(const Codecs& codecs, const SentencePair& pair, const Tensor& attention,
                              Units units = Units::words);

// Links each target word to the source word with the greatest weight. Neither </s> takes part.
Alignment strongest_links(const AttentionMap& map);

}  // namespace heed
