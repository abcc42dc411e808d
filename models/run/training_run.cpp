// Translation as a user of fit(): chooses and encodes the pairs, and makes the model.
#include "models/training_run.hpp"

#include "autograd/runtime/warning.hpp"
#include "models/fit.hpp"
#include "models/run/progress_watch.hpp"
#include "models/run/run_preparation.hpp"
#include "models/run/run_settings.hpp"
#include "models/run/translation_objective.hpp"
#include "nn/freeze.hpp"

namespace heed {

RunResult run_training(const Recipe& given, std::vector<SentencePair> all_pairs, const RunOptions& options) {
    validate(given);
    std::optional<TranslationModel> earlier = detail::earlier_model(given, options.folder);
    const Recipe recipe =
        given.initial_model.empty() || !earlier ? given : detail::recipe_for(*earlier, given);

    RunStart start;
    const CodecOptions text = earlier ? earlier->codecs.source.options() : recipe.text;
    detail::RunPairs pairs = detail::choose_pairs(recipe, text, std::move(all_pairs), options, start);
    TranslationModel model = detail::first_model(recipe, pairs, std::move(earlier));
    const std::vector<Example> examples =
        detail::within_limit(detail::training_examples(pairs, model.codecs), start.left_out);
    const std::vector<Example> held_out =
        detail::within_limit(encode_pairs(pairs.validation, model.codecs), start.validation_left_out);
    if (held_out.empty() && !options.validation.empty()) {
        throw Error("every validation pair is empty or has more than {} tokens", max_sentence_tokens);
    }
    detail::require_forms_agree(recipe);
    start.unknown_share = detail::unknown_share(examples);
    start.config = model.config;

    Objective objective =
        detail::translation_objective(*model.translator, examples, recipe.training.label_smoothing);
    objective.fingerprint = pairs.fingerprint;
    FitOptions fitting{.training = recipe.training,
                       .valid_every = recipe.valid_every,
                       .average = recipe.average,
                       .folder = options.folder,
                       .metadata = detail::model_metadata(model),
                       .checkpoint_every = options.checkpoint_every,
                       .stop_after = options.stop_after,
                       .stop = options.stop,
                       .profile = options.profile,
                       .on_validation = options.on_validation,
                       .description = {.model = model.config.model, .max_length = recipe.pairs.max_length},
                       .settings = detail::settings_of(recipe),
                       .assumed_settings = detail::settings_of(Recipe()),
                       .validate_start = !recipe.initial_model.empty()};
    if (!held_out.empty()) {
        fitting.validation =
            detail::scoring_objective(*model.translator, held_out, ScoringOptions().batch_size);
        fitting.validation.fingerprint = fingerprint(pairs.validation);
    }
    fitting.on_start = [&](const RunDescription& run, int shards, Index steps_done) {
        start.run = run;
        start.shards = shards;
        start.steps_done = steps_done;
        if (options.on_start) options.on_start(start);
    };
    detail::ProgressWatch watch(examples, model.config.target_words, recipe.training.label_smoothing);
    fitting.on_step = [&](Index step, const StepReport& report) {
        if (const auto warning = watch.after_step(step, start.run.total_steps, report.loss)) {
            options.on_warning ? options.on_warning(*warning) : detail::warn_once(*warning);
        }
        if (options.on_step) options.on_step(step, report, model);
    };

    const FitResult result = fit(*model.translator, objective, fitting);
    if (!recipe.frozen.empty()) unfreeze(*model.translator);
    return {std::move(model), result.best, result.steps_done, result.seconds, result.finished};
}

TranslationModel train(const Recipe& recipe, std::vector<SentencePair> pairs) {
    return run_training(recipe, std::move(pairs)).model;
}

}  // namespace heed
