#include "cli/train_display.hpp"

#include <cmath>

#include "autograd/parallel.hpp"
#include "cli/options/notes.hpp"
#include "cli/output.hpp"
#include "models/run/ranks.hpp"
#include "viz/text.hpp"

namespace heed::cli {
namespace {

std::string counted(Index count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

void report_dropped(Index count, std::string_view noun, std::string_view reason) {
    if (count > 0) note(fmt::format("Dropped {} {}", counted(count, noun), reason));
}

std::string frozen_text(const Module& model) {
    Index frozen = 0;
    for (const auto& [name, tensor] : model.parameters())
        frozen += tensor.requires_grad() ? 0 : tensor.size();
    return fmt::format("Frozen: {} of the {} parameters", with_commas(frozen),
                       with_commas(model.parameter_count()));
}

std::string form_text(const Recipe& recipe) {
    if (recipe.form == Form::reference || !has_fused_form(recipe.model.model)) return "reference form";
    return "fused form (--reference runs the reference form)";
}

}  // namespace

void TrainDisplay::start(const RunStart& start, bool held_out) {
    start_ = start;
    sampled_ = Clock::now();
    const RunDescription& run = start.run;
    report_dropped(start.left_out.empty, "pair", "with no word on a side");
    report_dropped(start.left_out.too_long, "pair",
                   fmt::format("with more than {} words on a side (--max-length)", run.max_length));
    report_dropped(start.left_out.repeated, "pair", "equal to an earlier one (--distinct)");
    report_dropped(start.left_out.beyond_limit, "pair",
                   fmt::format("after the first {} (--max-pairs)", with_commas(recipe_.pairs.max_pairs)));
    report_dropped(start.validation_left_out.empty, "validation pair", "with no word on a side");
    report_dropped(start.validation_left_out.too_long, "validation pair",
                   fmt::format("with more than {} tokens on a side", max_sentence_tokens));

    note(fmt::format("Data: {} for training, {}{} for validation; vocabularies of {} and {}",
                     counted(run.training_pairs, "pair"), with_commas(run.validation_pairs),
                     held_out && run.validation_pairs > 0 ? " held out" : "",
                     with_commas(start.config.source_words), with_commas(start.config.target_words)));
    if (overlap > 0) note(overlap_text(overlap, run.validation_pairs, "validation"));
    if (start.unknown_share > 0.1 && recipe_.initial_model.empty()) {
        note(
            fmt::format("warning: {:.0f}% of the target words are unknown; try a lower --min-count, a larger "
                        "--vocabulary-size or --tokenizer bpe",
                        100 * start.unknown_share));
    }
    note(fmt::format("Model: {} with {} parameters, in its {}", run.model, with_commas(run.parameters),
                     form_text(recipe_)));
    display_.start(run, start.shards, recipe_.training.threads, start.steps_done);
}

void TrainDisplay::step(Index step, const StepReport& report, const TranslationModel& model) {
    const RunDescription& run = start_.run;
    if (step == start_.steps_done + 1 && !recipe_.frozen.empty()) note(frozen_text(*model.translator));
    display_.step(step, report);

    // At each fifth of the run, unless those come thick and fast. finish() shows the last.
    const bool new_fifth = 5 * step / run.total_steps > 5 * (step - 1) / run.total_steps;
    if (new_fifth && step < run.total_steps && Clock::now() - sampled_ > std::chrono::seconds(2)) {
        show_samples(model);
    }
}

void TrainDisplay::validation(const LogPoint& point, bool best) {
    const bool beats_guessing = point.loss < std::log(start_.config.target_words);
    const char* const remark = point.step == 0          ? " (the starting model)"
                               : best && beats_guessing ? " (best so far)"
                                                        : "";
    display_.message(fmt::format("Step {}: validation loss {:.3f}, perplexity {:.4g}{}", point.step,
                                 point.loss, std::exp(point.loss), remark));
}

void TrainDisplay::show_samples(const TranslationModel& model) {
    for (const SentencePair& pair : start_.samples) {
        std::string translation;
        try {
            translation = model.translate(pair.source, {.beam = 1, .threads = 1});
        } catch (const Error& error) {  // no reason to end the run
            translation = fmt::format("({})", error.what());
        }
        display_.bar.message(fmt::format("  {}\n    -> {}", printable(pair.source), printable(translation)));
    }
    sampled_ = Clock::now();
}

void TrainDisplay::finish(const RunResult& result, const std::filesystem::path& folder) {
    display_.bar.finish();
    if (!result.finished) return;
    show_samples(result.model);
    display_.finish(result.best, result.seconds, folder);
    if (overlap > 0) note(overlap_text(overlap, start_.run.validation_pairs, "validation"));
}

}  // namespace heed::cli

namespace heed::detail {

void RunDisplay::start(const RunDescription& run, int shards, int threads, Index steps_done) {
    run_ = run;
    started_ = std::chrono::steady_clock::now();
    if (threads == 0) threads = available_cores();
    const std::string where = ranks().count() > 1 ? fmt::format("{} ranks of ", ranks().count()) : "";
    cli::note(fmt::format("Run: {}, {} an epoch; {} on {}{}", cli::counted(run.total_steps, "step"),
                          with_commas(run.steps_per_epoch), cli::counted(shards, "shard"), where,
                          cli::counted(threads, "thread")));
    if (steps_done >= run.total_steps) {
        cli::note("This run has already finished");
    } else if (steps_done > 0) {
        cli::note(fmt::format("Resuming after step {}", steps_done));
    }
}

void RunDisplay::message(std::string_view text) {
    if (ranks().is_first()) bar.message(text);
}

void RunDisplay::step(Index step, const StepReport& report) {
    if (!ranks().is_first()) return;
    const auto epoch_of = [&](Index some_step) { return (some_step - 1) / run_.steps_per_epoch + 1; };
    loss_ = 0.9 * loss_.value_or(report.loss) + 0.1 * report.loss;
    tokens_ += report.target_tokens;
    bar.update(
        {.done = step,
         .total = run_.total_steps,
         .label = fmt::format("epoch {}/{}", epoch_of(step), epoch_of(run_.total_steps)),
         .loss = loss_,
         .tokens_per_second =
             tokens_ / std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count()});
}

void RunDisplay::finish(const std::optional<LogPoint>& best, double seconds,
                        const std::filesystem::path& folder) {
    if (best && best->step == 0) cli::note("No step improved on the starting model, so it is kept unchanged");
    const std::string which =
        !best ? "the last model"
              : fmt::format("the best model (step {}, validation loss {:.3f})", best->step, best->loss);
    cli::note(fmt::format("Trained for {}; {} is {}", duration_text(seconds), which,
                          (folder / model_file_name).string()));
}

}  // namespace heed::detail
