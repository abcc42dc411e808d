// What a run does before its first step.
#pragma once

#include "models/training_run.hpp"

namespace heed::detail {

// The checkpoint's config and codecs, if the run resumes; or else the recipe's initial model, if it has one.
std::optional<TranslationModel> earlier_model(const Recipe& recipe, const RunFolder* folder);

// The recipe, with what an initial model decides.
Recipe recipe_for(const TranslationModel& initial, Recipe recipe);

// The model before its first step, with the codecs and weights of `earlier` as far as it has them.
TranslationModel first_model(const Recipe& recipe, const std::vector<SentencePair>& pairs,
                             std::optional<TranslationModel> earlier);

// Throws if the recipe trains a fused form that no longer computes what its reference form does.
void require_forms_agree(const Recipe& recipe);

struct RunPairs {
    std::vector<SentencePair> training{}, validation{};
};

// Selects pairs as the recipe says, and holds some out if asked to. Notes in `start` what it left out, and
// some samples.
RunPairs choose_pairs(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options,
                      RunStart& start);

// Leaves out, and counts, pairs that BPE has made longer than max_sentence_tokens.
std::vector<Example> encode_within_limit(const std::vector<SentencePair>& pairs, const Codecs& codecs,
                                         LeftOut& left_out);

double unknown_share(const std::vector<Example>& examples);  // of the target words

}  // namespace heed::detail
