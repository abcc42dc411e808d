// Beam search on text, which knows how long a translation may be and tells when one was cut short.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "models/evaluation.hpp"

namespace heed::detail {

// Chinese or Thai may be one token to a clause, so each of its characters counts as a token too.
Index length_limit_for(std::string_view source, Index tokens);

struct Searched {
    std::vector<Hypothesis> hypotheses{};  // best first; none for an empty sentence
    bool cut_short = false;                // the best was ended by the length limit, not by the model
};

std::vector<Searched> search_texts(const TranslationModel& model, const std::vector<std::string>& sources,
                                   const SearchOptions& options);

// Throws BadLine if a side has more tokens than search or scoring takes. `place` starts the message.
void require_within_limits(const Codecs& codecs, const SentencePair& pair, const std::string& place);

// As attention_map and evaluate, but they tell what was cut short. `place` names a pair in messages.
AttentionMap own_attention_map(const TranslationModel& model, const std::string& source,
                               const SearchOptions& search, Units units, bool& cut_short);
using Place = std::function<std::string(std::size_t pair)>;
Evaluation evaluate_pairs(const TranslationModel& model, const std::vector<SentencePair>& pairs,
                          const EvaluationOptions& options, const Place& place,
                          std::vector<std::size_t>& cut_short);

inline constexpr const char* cut_short_note = "the translation reached the length limit, and was cut short";

}  // namespace heed::detail
