#include "cli/commands/training_progress.hpp"

#include <algorithm>

#include "autograd/parallel.hpp"
#include "cli/output.hpp"
#include "models/train/ranks.hpp"
#include "viz/text.hpp"

namespace heed::cli {

std::string counted(Index count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

void TrainingProgress::show_start(int shards, int threads, Index steps_done) const {
    const int ranks = detail::ranks().count();
    note(fmt::format("Run: {}, {} an epoch; {} on {}{}", counted(run_.total_steps, "step"),
                     with_commas(run_.steps_per_epoch), counted(shards, "shard"),
                     ranks > 1 ? fmt::format("{} ranks of ", ranks) : "",
                     counted(threads > 0 ? threads : available_cores(), "thread")));
    if (steps_done == 0) return;
    note(steps_done < run_.total_steps ? fmt::format("Resuming after step {}", steps_done)
                                       : "This run has already finished");
}

ProgressStatus TrainingProgress::after_step(Index step, const StepReport& report) {
    if (step == 1) first_loss_ = report.loss;
    last_losses_[step % std::ssize(last_losses_)] = report.loss;
    smoothed_loss_ = 0.9 * smoothed_loss_.value_or(report.loss) + 0.1 * report.loss;
    tokens_ += report.target_tokens;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
    const auto epoch_of = [&](Index some_step) { return (some_step - 1) / run_.steps_per_epoch + 1; };
    return {.done = step,
            .total = run_.total_steps,
            .label = fmt::format("epoch {}/{}", epoch_of(step), epoch_of(run_.total_steps)),
            .loss = smoothed_loss_,
            .tokens_per_second = tokens_ / elapsed.count()};
}

std::string TrainingProgress::describe(const LogPoint& validation, bool best) const {
    std::string text = fmt::format("Step {}: validation loss {:.3f}", validation.step, validation.loss);
    for (const auto& [name, value] : validation.measures) text += fmt::format(", {} {:.4g}", name, value);
    if (validation.step == 0) return text + " (the starting model)";
    return best && (even_guess_ == 0 || validation.loss < even_guess_) ? text + " (best so far)" : text;
}

// Even a model that overfits stays within a few times an even guess on other examples, but a trained model
// may start above that on new text. Without an even guess to compare with, the margin is wider.
void TrainingProgress::require_learnt(const std::optional<LogPoint>& best,
                                      const std::string& how_to_retry) const {
    const bool known = even_guess_ > 0;
    const double start = std::max(even_guess_, first_loss_), last = std::ranges::min(last_losses_);
    const double kept = best && known ? best->loss : 0;
    if (start <= 0 || (last <= (known ? 2 : 5) * start && kept <= 10 * start)) return;
    throw Error("training has failed: its loss ended at {:.4g}, where {} {:.3g}. {}", std::max(last, kept),
                known ? "an even guess gives" : "it began at", known ? even_guess_ : first_loss_,
                how_to_retry);
}

void show_result(const FitResult& result, const std::filesystem::path& model) {
    const std::optional<LogPoint>& best = result.best;
    if (best && best->step == 0) note("No step improved on the starting model, so it is kept unchanged");
    const std::string which =
        !best ? "the last model"
              : fmt::format("the best model (step {}, validation loss {:.3f})", best->step, best->loss);
    note(fmt::format("Trained for {}; {} is {}", duration_text(result.seconds), which, model.string()));
}

}  // namespace heed::cli
