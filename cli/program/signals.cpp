#include "cli/program/signals.hpp"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace heed::cli {
namespace {

std::atomic<bool> stop_requested;
std::atomic<int> stop_signal;
std::atomic<std::int64_t> first_interrupt;  // in milliseconds

void request_stop(int signal) {
    if (!stop_requested.exchange(true)) stop_signal = signal;
    if (signal != SIGINT) return;
    // `timeout` and some wrappers pass one Ctrl-C on twice, faster than a person could press it.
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

int PauseOnSignals::exit_status() { return stop_requested ? 128 + stop_signal : 0; }

}  // namespace heed::cli
