#include "cli/commands/sitting.hpp"

#include <csignal>

#include "cli/output.hpp"

namespace heed::detail {
namespace {

std::atomic<bool> stop_requested;
std::atomic<int> stop_signal;

}  // namespace

PauseOnSignals::PauseOnSignals() {
    stop_requested = false;
    stop_signal = 0;
    const Handler request_stop = [](int signal) {
        if (!stop_requested.exchange(true)) stop_signal = signal;
    };
    // SIGPIPE too: in `heed train 2>&1 | tee`, Ctrl-C ends tee first.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
        previous_[signal] = std::signal(signal, request_stop);
    if (previous_[SIGHUP] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
    previous_[SIGXFSZ] = std::signal(SIGXFSZ, SIG_IGN);  // so that a write past a quota fails in words
}

PauseOnSignals::~PauseOnSignals() {
    for (const auto& [signal, handler] : previous_) std::signal(signal, handler);
}

const std::atomic<bool>* PauseOnSignals::requested() { return &stop_requested; }

int PauseOnSignals::report_pause(Index steps_done, const std::string& how_to_resume) const {
    cli::note(fmt::format("{} after step {}, and saved. {}", stop_requested ? "Interrupted" : "Paused",
                          steps_done, how_to_resume));
    return stop_requested ? 128 + stop_signal : 0;
}

void reassuring(const RunFolder& folder, const bool& started, const std::function<void()>& run) try {
    run();
} catch (const Error& error) {
    if (!started || !std::filesystem::exists(folder / checkpoint_file_name)) throw;
    throw Error(
        "{}. What was last saved in {} is intact: --resume goes on from it, and --overwrite starts again",
        error.what(), folder.path().string());
}

}  // namespace heed::detail
