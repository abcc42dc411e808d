#include "models/training_run.hpp"

#include "models/translate/task.hpp"
#include "nn/freeze.hpp"

namespace heed {

RunResult run_training(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options) {
    detail::TranslationTask task(recipe, std::move(pairs), options);
    FitOptions fitting{.training = recipe.training,
                       .valid_every = recipe.valid_every,
                       .average = recipe.average,
                       .folder = options.folder,
                       .checkpoint_every = options.checkpoint_every,
                       .stop_after = options.stop_after,
                       .stop = options.stop,
                       .profile = options.profile,
                       .on_validation = options.on_validation};
    task.add_to(fitting);
    const FitResult result = fit(*task.model.translator, task.objective, fitting);
    if (!recipe.frozen.empty() || recipe.lora > 0) unfreeze(*task.model.translator);
    return {result, std::move(task.model)};
}

TranslationModel train(const Recipe& recipe, std::vector<SentencePair> pairs) {
    return run_training(recipe, std::move(pairs)).model;
}

}  // namespace heed
