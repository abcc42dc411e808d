#include "models/train/checkpoint.hpp"

#include "autograd/parallel.hpp"
#include "autograd/runtime/fingerprint.hpp"
#include "models/files/json.hpp"
#include "models/files/upgrade.hpp"

namespace heed::detail {
namespace {

// If the objective has no fingerprint, the metadata is the best sign of other data: it may hold a vocabulary.
std::string data_of(const Objective& objective, const Metadata& metadata) {
    if (objective.examples == 0) return "none";
    if (!objective.fingerprint.empty()) return objective.fingerprint;
    Fingerprint text;
    for (const auto& [key, value] : metadata) text.add(key + '\t' + value + '\n');
    return text.of(objective.examples, "examples");
}

Metadata training_settings(const FitOptions& options) {
    using fmt::to_string;
    const TrainingOptions& training = options.training;
    return {{"--epochs", training.max_steps > 0 ? "unused" : to_string(training.epochs)},
            {"--max-steps", to_string(training.max_steps)},
            {"--batch-size", to_string(training.batch_size)},
            {"--optimizer", training.optimizer},
            {"--rate", to_string(training.rate)},
            {"--schedule", training.own_schedule ? "the program's own" : training.schedule},
            {"--warmup", to_string(training.warmup)},
            {"--halve-every", to_string(training.halve_every)},
            {"--weight-decay", to_string(training.weight_decay)},
            {"--clip", to_string(training.clip)},
            {"--seed", to_string(training.seed)},
            {"--average", to_string(options.average)},
            {"--valid-every", to_string(options.valid_every)},
            {"--freeze", "nothing"}};
}

std::string frozen_names(const Module& model) {
    std::vector<NamedTensor> frozen = model.parameters();
    std::erase_if(frozen, [](const NamedTensor& named) { return named.tensor.requires_grad(); });
    Fingerprint names;
    for (const NamedTensor& named : frozen) names.add(named.name + '\n');
    return frozen.empty() ? "nothing" : names.of(frozen.size(), "tensors");
}

}  // namespace

Metadata run_settings(const Module& model, const Objective& objective, const FitOptions& options) {
    Metadata settings = training_settings(options);
    settings["the training data"] = data_of(objective, options.metadata);
    settings["the validation data"] = data_of(options.validation, options.metadata);
    settings["--freeze"] = frozen_names(model);
    settings.insert(options.settings.begin(), options.settings.end());
    return settings;
}

std::string to_json(const RunState& state) {
    const LogPoint best = state.best.value_or(LogPoint());
    return to_json(JsonFields{{"revision", state.revision},
                              {"step", state.step},
                              {"shards", state.shards},
                              {"seconds", state.seconds},
                              {"best_step", best.step},
                              {"best_epoch", best.epoch},
                              {"best_seconds", best.seconds},
                              {"best_loss", best.loss},
                              {"window_loss", state.window.loss},
                              {"window_tokens", state.window.tokens},
                              {"window_start_seconds", state.window.start_seconds},
                              {"settings", state.settings}});
}

RunState state_of(const SavedModel& checkpoint) {
    if (checkpoint.kind() != checkpoint_kind) throw Error("{}: not a checkpoint", checkpoint.name());
    const JsonObject json(checkpoint["run"], checkpoint.name() + ": its run");
    RunState state{.settings = json.get<Metadata>("settings"),
                   .shards = json.get<Index>("shards"),
                   .step = json.get<Index>("step"),
                   .seconds = json.get<double>("seconds"),
                   .window = {.loss = json.get<double>("window_loss"),
                              .tokens = json.get<Index>("window_tokens"),
                              .start_seconds = json.get<double>("window_start_seconds")},
                   .revision = json.fields.contains("revision") ? json.get<Index>("revision") : 0};
    const LogPoint best{.step = json.get<Index>("best_step"),
                        .epoch = json.get<double>("best_epoch"),
                        .seconds = json.get<double>("best_seconds"),
                        .loss = json.get<double>("best_loss")};
    if (best.step > 0 || best.loss != 0) state.best = best;
    if (state.step < 0 || state.shards < 1 || state.shards > max_threads) {
        throw Error("{}: no run can be at step {} with {} shards", checkpoint.name(), state.step,
                    state.shards);
    }
    return state;
}

void require_same_run(const RunState& paused, const Module& model, const Objective& objective,
                      const FitOptions& options) {
    // A checkpoint that is older than a setting was made with that setting's default.
    Metadata before = paused.settings;
    before.merge(training_settings({}));
    before.merge(Metadata(options.assumed_settings));
    if (paused.revision == 0)
        freeze_as_in_revision_0(model, [&] { return frozen_names(model) == before["--freeze"]; });

    const Metadata settings = run_settings(model, objective, options);
    std::string differences;
    const auto compare = [&](const std::string& name, const auto& then, const auto& now) {
        if (then != now) differences += fmt::format("; {} was {} and is now {}", name, then, now);
    };
    for (const auto& [name, now] : settings) before.try_emplace(name, "not set");
    for (const auto& [name, then] : before)
        compare(name, then, settings.contains(name) ? settings.at(name) : "unknown to this program");
    if (options.training.shards != 0) compare("--shards", paused.shards, options.training.shards);
    if (differences.empty()) return;
    throw Error("cannot resume the run in {}: {}", options.folder->path().string(), differences.substr(2));
}

}  // namespace heed::detail
