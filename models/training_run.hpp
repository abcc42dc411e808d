// From sentence pairs to a trained model.
//
//     const TranslationModel model = train(preset("tiny"), read_corpus({"builtin:train"}).pairs);
#pragma once

#include "data/corpus.hpp"
#include "models/fit.hpp"
#include "models/recipe.hpp"
#include "models/translation_model.hpp"

namespace heed {

// Trains on every pair that the recipe selects, without validation, and writes nothing.
TranslationModel train(const Recipe& recipe, std::vector<SentencePair> pairs);

// What is known before the first step.
struct RunStart {
    RunDescription run{};
    ModelConfig config{};  // with the vocabularies' sizes
    LeftOut left_out{};    // of the training pairs
    LeftOut validation_left_out{};
    std::vector<SentencePair>
        samples{};             // a few short pairs to watch, from the validation set if there is one
    double unknown_share = 0;  // of the target words trained on
    int shards = 0;
    Index steps_done = 0;  // more than 0 in a resumed run
    Index overlap = 0;     // the validation pairs whose source is trained on
};

// The folder, the pauses and the profile are those of FitOptions.
struct RunOptions {
    std::vector<SentencePair> validation{};
    bool hold_out = false;  // if `validation` is empty, take a few of the training pairs for it

    const RunFolder* folder = nullptr;
    Index checkpoint_every = 0;

    Index stop_after = 0;
    const std::atomic<bool>* stop = nullptr;
    Profile* profile = nullptr;

    std::function<void(const RunStart&)> on_start{};
    std::function<void(const LogPoint&, bool best)> on_validation{};
    // After each step and before its validation. `model` is in evaluation mode, ready to translate samples.
    std::function<void(Index step, const StepReport&, const TranslationModel& model)> on_step{};
    std::function<void(const std::string&)> on_warning{};  // if not set, warnings go to standard error
};

struct RunResult : FitResult {
    TranslationModel model{};  // with the lowest validation loss; if there is none, the last
};

// The whole job. If the folder holds a checkpoint, the run goes on from there, to the same bits as if it had
// never stopped; other pairs or another recipe are then an error.
RunResult run_training(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options = {});

}  // namespace heed
