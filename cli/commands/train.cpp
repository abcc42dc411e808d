// heed train: a corpus in, a run folder out.
#include <algorithm>
#include <cctype>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/commands/sitting.hpp"
#include "cli/output.hpp"
#include "cli/train_display.hpp"
#include "cli/train_flags.hpp"
#include "models/model_file.hpp"
#include "models/run/ranks.hpp"
#include "nn/atomic_file.hpp"

namespace heed::cli {
namespace {

std::string shell_quoted(const std::string& word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("/._-+:,@").find(c) != std::string_view::npos;
    };
    if (std::all_of(word.begin(), word.end(), is_plain)) return word;
    std::string quoted;
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return "'" + quoted + "'";
}

// False if its text came from a pipe.
bool settings_file_suffices(const TrainFlags& flags) {
    const auto cannot_be_reread = [](const std::string& name) {
        return name == "-" || name.starts_with("/dev/") || std::filesystem::is_fifo(name);
    };
    return std::none_of(flags.train.begin(), flags.train.end(), cannot_be_reread) &&
           std::none_of(flags.valid.begin(), flags.valid.end(), cannot_be_reread);
}

std::filesystem::path out_as_argument(const TrainFlags& flags) {
    return flags.out.string().starts_with('-') ? "." / flags.out : flags.out;
}

std::string how_to_resume(const TrainFlags& flags) {
    if (!settings_file_suffices(flags))
        return "To continue, give the same command and input again, with --resume";
    return fmt::format("To continue: {} train --out {} --resume", shell_quoted(program_as_typed()),
                       shell_quoted(out_as_argument(flags)));
}

std::string how_to_retry(const TrainFlags& flags, const RunFolder& folder) {
    const std::string safer = detail::safer_flags(flags.recipe.training);
    if (!settings_file_suffices(flags) || folder.keeps_earlier_run())
        return "To start again, give the same command and input with " + safer;
    return fmt::format("To start again: {} train --config {} --out {} {}", shell_quoted(program_as_typed()),
                       shell_quoted(out_as_argument(flags) / settings_file_name),
                       shell_quoted(out_as_argument(flags)), safer);
}

// `--out DIR --resume` needs no more: the folder has the rest.
int resume_as_recorded(const Command& command, const TrainFlags& flags) {
    const std::filesystem::path settings = flags.out / settings_file_name;
    const bool names_other_settings = command.given("--preset") || command.given("--config");
    if (!flags.resume || names_other_settings) throw UsageError("--train is required");
    if (!std::filesystem::exists(settings)) {
        throw UsageError("--train is required, since there is no {} to resume with", settings.string());
    }
    std::vector<std::string> arguments = command.arguments();
    arguments.push_back("--config=" + settings.string());
    Command recorded(command.name(), "", arguments, command.fused_by_default());
    return train_command(recorded);
}

// A word is lacking if it is unknown or, with BPE, if some of it can be spelt only in bytes.
double percent_lacking(const Codec& codec, const std::vector<SentencePair>& pairs,
                       std::string SentencePair::* side) {
    TokenCounts counts;
    for (const SentencePair& pair : pairs) {
        for (const std::string& word : codec.words(pair.*side)) ++counts[word];
    }
    const std::vector<std::string>& bytes = byte_tokens();
    double lacking = 0, all = 0;
    for (const auto& [word, count] : counts) {
        bool lacks = !codec.vocabulary().contains(word);
        if (lacks && codec.bpe()) {
            const std::vector<std::string> pieces = codec.pieces(word);
            lacks =
                std::find_first_of(pieces.begin(), pieces.end(), bytes.begin(), bytes.end()) != pieces.end();
        }
        lacking += lacks ? count : 0;
        all += count;
    }
    return 100 * lacking / std::max(all, 1.0);
}

void report_coverage(const std::filesystem::path& model, const std::vector<SentencePair>& pairs) {
    const Codecs codecs = detail::describe_model(model).codecs;
    note(
        fmt::format("Starting from {}. Its vocabularies lack {:.1f}% of this corpus's source words and "
                    "{:.1f}% of its target words, {}",
                    model.string(), percent_lacking(codecs.source, pairs, &SentencePair::source),
                    percent_lacking(codecs.target, pairs, &SentencePair::target),
                    codecs.source.bpe() ? "which are spelt partly in bytes" : "which become <unk>"));
}

}  // namespace

int train_command(Command& command) {
    TrainFlags flags(command);
    if (flags.train.empty()) return resume_as_recorded(command, flags);
    const RunFolder folder(flags.out, flags.if_exists());
    const ReadOptions reading = flags.corpus().options(flags.recipe.text);
    std::vector<std::string> direction;
    std::vector<SentencePair> pairs = CorpusFlags::read(flags.train, reading, &direction).pairs;

    Profile profile;
    RunOptions options{.hold_out = flags.valid.empty(),
                       .folder = &folder,
                       .checkpoint_every = flags.checkpoint_every,
                       .stop_after = flags.stop_after,
                       .stop = detail::PauseOnSignals::requested(),
                       .profile = flags.profile ? &profile : nullptr};
    if (!flags.valid.empty() && !flags.validates_nothing()) {
        options.validation = CorpusFlags::read(flags.valid, reading, &direction).pairs;
    }
    TrainDisplay display(flags.recipe);
    const auto retry = [&] { return how_to_retry(flags, folder); };
    bool started = false;
    Index last_step = 0;
    options.on_start = [&](const RunStart& start) {
        started = true;
        last_step = start.run.total_steps;
        if (!detail::ranks().is_first()) return;
        write_atomically(folder / settings_file_name, flags.as_config_file(start.shards));
        display.start(start, options.hold_out);
    };
    detail::LossWatch losses;
    options.on_step = [&](Index step, const StepReport& report, const TranslationModel& model) {
        losses.after_step(step, report.loss);
        // A run that has failed must not take an earlier one's place.
        if (step == last_step && folder.keeps_earlier_run())
            losses.require_learnt({}, retry(), std::log(model.config.target_words));
        if (detail::ranks().is_first()) display.step(step, report, model);
    };
    options.on_warning = std::bind_front(&TrainDisplay::warning, &display);
    options.on_overlap = [&](Index seen) { display.overlap = seen; };
    options.on_validation = std::bind_front(&TrainDisplay::validation, &display);

    if (!flags.recipe.initial_model.empty() && !folder.resumes())
        report_coverage(flags.recipe.initial_model, pairs);

    const detail::PauseOnSignals signals;
    RunResult result;
    detail::reassuring(folder, started, retry,
                       [&] { result = run_training(flags.recipe, std::move(pairs), options); });
    if (!detail::ranks().is_first()) return detail::PauseOnSignals::status();
    if (result.finished)
        losses.require_learnt(result.best, retry(), std::log(result.model.config.target_words));
    display.finish(result, folder.path());
    if (flags.profile) fmt::print("{}", to_string(profile));
    return result.finished ? 0 : signals.report_pause(result.steps_done, how_to_resume(flags));
}

}  // namespace heed::cli
