// heed train: a corpus in, a run folder out.
#include <algorithm>
#include <cctype>
#include <csignal>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/train_display.hpp"
#include "cli/train_flags.hpp"
#include "nn/atomic_file.hpp"

namespace heed::cli {
namespace {

std::atomic<bool> stop_requested;
std::atomic<int> stop_signal;

// While it exists, a signal that would end the process asks the run to save and pause.
class PauseOnSignals {
public:
    PauseOnSignals() {
        stop_requested = false;
        stop_signal = 0;
        const Handler request_stop = [](int signal) {
            if (!stop_requested.exchange(true)) stop_signal = signal;
        };
        // SIGPIPE too: in `heed train 2>&1 | tee`, Ctrl-C ends tee first.
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
            previous_[signal] = std::signal(signal, request_stop);
        }
        if (previous_[SIGHUP] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
        previous_[SIGXFSZ] = std::signal(SIGXFSZ, SIG_IGN);  // so that a write past a quota fails in words
    }
    PauseOnSignals(const PauseOnSignals&) = delete;
    PauseOnSignals& operator=(const PauseOnSignals&) = delete;
    ~PauseOnSignals() {
        for (const auto& [signal, handler] : previous_) std::signal(signal, handler);
    }

private:
    using Handler = void (*)(int);
    std::map<int, Handler> previous_;
};

std::string shell_quoted(const std::string& word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("/._-+:,@").find(c) != std::string_view::npos;
    };
    if (std::all_of(word.begin(), word.end(), is_plain)) return word;
    std::string quoted;
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return "'" + quoted + "'";
}

std::string how_to_resume(const TrainFlags& flags) {
    const auto cannot_be_reread = [](const std::string& name) {
        return name == "-" || name.starts_with("/dev/") || std::filesystem::is_fifo(name);
    };
    if (std::any_of(flags.train.begin(), flags.train.end(), cannot_be_reread) ||
        std::any_of(flags.valid.begin(), flags.valid.end(), cannot_be_reread)) {
        return "To continue, give the same command and input again, with --resume";
    }
    const std::string folder = flags.out.string().starts_with('-') ? "." / flags.out : flags.out;
    return fmt::format("To continue: {} train --out {} --resume", shell_quoted(program_as_typed()),
                       shell_quoted(folder));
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

}  // namespace

int train_command(Command& command) {
    TrainFlags flags(command);
    if (flags.train.empty()) return resume_as_recorded(command, flags);
    const RunFolder folder(flags.out, flags.resume      ? IfExists::resume
                                      : flags.overwrite ? IfExists::overwrite
                                                        : IfExists::refuse);
    const ReadOptions reading = flags.corpus().options(flags.recipe.text);
    std::vector<SentencePair> pairs = CorpusFlags::read(flags.train, reading).pairs;

    Profile profile;
    RunOptions options{.hold_out = flags.valid.empty(),
                       .folder = &folder,
                       .checkpoint_every = flags.checkpoint_every,
                       .stop_after = flags.stop_after,
                       .stop = &stop_requested,
                       .profile = flags.profile ? &profile : nullptr};
    if (!flags.valid.empty() && !flags.validates_nothing()) {
        options.validation = CorpusFlags::read(flags.valid, reading).pairs;
    }
    TrainDisplay display(flags.recipe);
    bool started = false;
    options.on_start = [&](const RunStart& start) {
        started = true;
        write_atomically(folder / settings_file_name, flags.as_config_file(start.shards));
        display.start(start, options.hold_out);
    };
    options.on_step = std::bind_front(&TrainDisplay::step, &display);
    options.on_validation = std::bind_front(&TrainDisplay::validation, &display);

    const PauseOnSignals pause_on_signals;
    RunResult result;
    try {
        result = run_training(flags.recipe, std::move(pairs), options);
    } catch (const Error& error) {
        if (!started || !std::filesystem::exists(folder / checkpoint_file_name)) throw;
        throw Error(
            "{}. What was last saved in {} is intact: --resume goes on from it, and --overwrite starts "
            "again",
            error.what(), folder.path().string());
    }
    display.finish(result, folder.path());
    if (flags.profile) fmt::print("{}", to_string(profile));
    if (result.finished) return 0;
    note(fmt::format("{} after step {}, and saved. {}", stop_requested ? "Interrupted" : "Paused",
                     result.steps_done, how_to_resume(flags)));
    return stop_requested ? 128 + stop_signal : 0;
}

}  // namespace heed::cli
