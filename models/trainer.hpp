// A translator's loss as an Objective, and a Learner (models/learner.hpp) for it.
// models/training_run.hpp adds text, validation, checkpoints and a log.
#pragma once

#include "models/learner.hpp"
#include "models/translator.hpp"

namespace heed {

// The loss for each target token, in shuffled batches of similar lengths. The model must outlive it.
Objective translation_objective(const Translator& model, std::vector<Example> examples,
                                double label_smoothing = 0);

class Trainer : public Learner {
public:
    Trainer(Translator& model, std::vector<Example> examples, const TrainingOptions& options = {})
        : Learner(model, translation_objective(model, std::move(examples), options.label_smoothing),
                  options) {}
};

}  // namespace heed
