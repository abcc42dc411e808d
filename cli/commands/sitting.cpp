#include "cli/commands/sitting.hpp"

#include <algorithm>
#include <csignal>
#include <ctime>

#include "cli/output.hpp"
#include "models/run/step_watch.hpp"

namespace heed::detail {
namespace {

std::atomic<bool> stop_requested;
std::atomic<int> stop_signal;
std::atomic<std::int64_t> first_interrupt;  // in milliseconds

void request_stop(int signal) {
    if (!stop_requested.exchange(true)) stop_signal = signal;
    if (signal != SIGINT) return;
    // `timeout` and some wrappers pass one Ctrl-C on twice, quicker than a finger could.
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    std::int64_t first = 0;
    const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    if (first_interrupt.compare_exchange_strong(first, now) || now - first < 20) return;
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
}

}  // namespace

PauseOnSignals::PauseOnSignals() {
    stop_requested = false;
    stop_signal = 0;
    first_interrupt = 0;
    // SIGPIPE too: in `heed train 2>&1 | tee`, Ctrl-C ends tee first.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
        previous_[signal] = std::signal(signal, request_stop);
    if (previous_[SIGHUP] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

PauseOnSignals::~PauseOnSignals() {
    for (const auto& [signal, handler] : previous_) std::signal(signal, handler);
}

const std::atomic<bool>* PauseOnSignals::requested() { return &stop_requested; }

int PauseOnSignals::report_pause(Index steps_done, const std::string& how_to_resume) const {
    cli::note(fmt::format("{} after step {}, and saved. {}", stop_requested ? "Interrupted" : "Paused",
                          steps_done, how_to_resume));
    return status();
}

int PauseOnSignals::status() { return stop_requested ? 128 + stop_signal : 0; }

void reassuring(const RunFolder& folder, const bool& started,
                const std::function<std::string()>& how_to_retry, const std::function<void()>& run) try {
    run();
} catch (const Diverged& error) {
    throw Error("{}. What was last saved is intact. {}", error.what(), how_to_retry());
} catch (const Error& error) {
    if (folder.keeps_earlier_run())
        throw Error("{}. The earlier run in {} is unchanged", error.what(), folder.path().string());
    if (!started || !std::filesystem::exists(folder / checkpoint_file_name)) throw;
    throw Error(
        "{}. What was last saved in {} is intact: --resume goes on from it, and --overwrite starts again",
        error.what(), folder.path().string());
}

void LossWatch::after_step(Index step, double loss) {
    if (step == 1) first_ = loss;
    last_[step % std::ssize(last_)] = loss;
}

// Even a model that overfits stays within a few times an even guess on other examples, but a trained one may
// start above it on new text. Of an unknown loss, less can be said.
void LossWatch::require_learnt(const std::optional<LogPoint>& best, const std::string& how_to_retry,
                               double guessing) const {
    const double start = std::max(guessing, first_), last = *std::min_element(last_.begin(), last_.end());
    const double kept = best && guessing > 0 ? best->loss : 0;
    if (start <= 0 || (last <= (guessing > 0 ? 2 : 5) * start && kept <= 10 * start)) return;
    throw Error("training has failed: its loss ended at {:.4g}, where {} {:.3g}. {}", std::max(last, kept),
                guessing > 0 ? "an even guess gives" : "it began at", guessing > 0 ? guessing : first_,
                how_to_retry);
}

std::string safer_flags(const TrainingOptions& training) {
    const double usual = training.optimizer == "adadelta" ? 1 : training.optimizer == "sgd" ? 0.1 : 3e-3;
    return fmt::format("--rate {:.1g}{} --overwrite", std::min(training.rate / 3, usual),
                       training.clip == 0 ? " --clip 1" : "");
}

}  // namespace heed::detail
