// Translation as a task for fit(). run_training() and `heed train` both begin here.
#pragma once

#include "models/training_run.hpp"
#include "models/translate/progress_watch.hpp"

namespace heed::detail {

class TranslationTask {
public:
    // Chooses the pairs, learns the vocabularies, and makes the model. `options` must outlive the task.
    TranslationTask(Recipe recipe, std::vector<SentencePair> pairs, const RunOptions& options);

    // Gives fit() the validation pairs, the model's metadata and settings, and the callbacks of `options`.
    void add_to(FitOptions& fitting);

    TranslationModel model;
    Objective objective;

private:
    void make_model(std::optional<TranslationModel> earlier);

    Recipe recipe_;
    const RunOptions& options_;
    RunStart start_;
    Objective validation_;
    std::optional<ProgressWatch> watch_;
};

}  // namespace heed::detail
