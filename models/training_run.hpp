// From sentence pairs to a trained model.
//
//     const TranslationModel model = train(preset("tiny"), read_corpus({"builtin:train"}).pairs);
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "data/corpus.hpp"
#include "models/recipe.hpp"
#include "models/run_folder.hpp"
#include "models/run_log.hpp"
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
};

struct RunOptions {
    std::vector<SentencePair> validation{};
    bool hold_out = false;  // if `validation` is empty, take a few of the training pairs for it

    const RunFolder* folder = nullptr;  // for the model, checkpoint and log; null: write nothing
    Index checkpoint_every = 0;         // in steps; 0: about once a minute

    Index stop_after = 0;                     // pause after so many more steps; 0: never
    const std::atomic<bool>* stop = nullptr;  // pause once this is true
    Profile* profile = nullptr;

    std::function<void(const RunStart&)> on_start{};
    std::function<void(const LogPoint&, bool best)> on_validation{};
    // After each step and before its validation. `model` is in evaluation mode, ready to translate samples.
    std::function<void(Index step, const StepReport&, const TranslationModel& model)> on_step{};
    std::function<void(const std::string&)> on_warning{};  // if not set, warnings go to standard error
    // Before on_start: how many pairs of `validation` have a source that is trained on.
    std::function<void(Index pairs)> on_overlap{};
};

struct RunResult {
    TranslationModel model{};        // with the lowest validation loss; if there is none, the last
    std::optional<LogPoint> best{};  // its validation
    Index steps_done = 0;
    double seconds = 0;     // of training, in this sitting and earlier ones
    bool finished = false;  // false: paused
};

// The whole job. If the folder holds a checkpoint, the run goes on from there, to the same bits as if it had
// never stopped; other pairs or another recipe are then an error.
RunResult run_training(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options = {});

}  // namespace heed
