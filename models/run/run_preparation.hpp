// What a run does before its first step.
#pragma once

#include "models/training_run.hpp"

namespace heed::detail {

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

// Refuses a built-in model that is too large, before its matrices have taken an hour to initialise.
void require_room_for(const ModelConfig& config);

Index target_tokens(const std::vector<Example>& examples);   // </s> counted
double unknown_share(const std::vector<Example>& examples);  // of the target words

}  // namespace heed::detail
