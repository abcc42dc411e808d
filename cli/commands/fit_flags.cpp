#include "cli/fit_flags.hpp"

#include "cli/commands/sitting.hpp"
#include "cli/output.hpp"
#include "cli/train_display.hpp"
#include "models/run/ranks.hpp"
#include "viz/text.hpp"

namespace heed::cli {

FitFlags::FitFlags(Command& command, const TrainingOptions& defaults)
    : options{.training = defaults}, command_(command), usual_optimizer_(defaults.optimizer) {
    options.description.model = command.name().substr(0, command.name().find(' '));
    declare(command, options.valid_every);
    detail::add_training(command, options.training, options.average);
}

int FitFlags::fit(Module& model, const Objective& training, const Objective& validation,
                  const std::map<std::string, std::string>& metadata) const {
    const RunFolder folder(out, if_exists());
    Profile times;
    detail::RunDisplay display;
    bool started = false;
    Index last_step = 0;
    detail::LossWatch losses;

    FitOptions all = options;
    detail::reconcile(command_, all.training, usual_optimizer_);
    const std::string how_to_retry =
        "To start again, give the same command with " + detail::safer_flags(all.training);
    all.validation = validation;
    all.folder = &folder;
    all.metadata.insert(metadata.begin(), metadata.end());
    all.checkpoint_every = checkpoint_every;
    all.stop_after = stop_after;
    all.stop = detail::PauseOnSignals::requested();
    if (profile) all.profile = &times;
    all.on_start = [&](const RunDescription& run, int shards, Index steps_done) {
        started = true;
        last_step = run.total_steps;
        note(fmt::format("Examples: {} for training, {} for validation. Parameters: {}",
                         with_commas(run.training_pairs), with_commas(run.validation_pairs),
                         with_commas(run.parameters)));
        display.start(run, shards, options.training.threads, steps_done);
        if (options.on_start) options.on_start(run, shards, steps_done);
    };
    all.on_step = [&](Index step, const StepReport& report) {
        losses.after_step(step, report.loss);
        if (step == last_step && folder.keeps_earlier_run()) losses.require_learnt({}, how_to_retry);
        display.step(step, report);
        if (options.on_step) options.on_step(step, report);
    };
    all.on_validation = [&](const LogPoint& point, bool best) {
        display.message(fmt::format("Step {}: validation loss {:.3f}{}", point.step, point.loss,
                                    best ? " (best so far)" : ""));
        if (options.on_validation) options.on_validation(point, best);
    };

    const detail::PauseOnSignals signals;
    FitResult result;
    detail::reassuring(
        folder, started, [&] { return how_to_retry; }, [&] { result = heed::fit(model, training, all); });
    if (!detail::ranks().is_first()) return detail::PauseOnSignals::status();
    display.bar.finish();
    if (profile) fmt::print("{}", to_string(times));
    if (!result.finished)
        return signals.report_pause(result.steps_done, "To continue, give the same command with --resume");
    losses.require_learnt(result.best, how_to_retry);
    display.finish(result.best, result.seconds, folder.path());
    return 0;
}

}  // namespace heed::cli
