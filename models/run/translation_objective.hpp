// Translation as an Objective: the loss for each target token. It refers to the model and the examples.
#pragma once

#include "models/learner.hpp"
#include "models/translator.hpp"

namespace heed::detail {

// For training: shuffled batches of like lengths (models/trainer.cpp).
Objective translation_objective(const Translator& model, const std::vector<Example>& examples,
                                double label_smoothing);

// For validation: no smoothing, and sorted batches (models/evaluate/scoring.cpp).
Objective scoring_objective(const Translator& model, const std::vector<Example>& examples, Index batch_size);

}  // namespace heed::detail
