// The signals that pause a training command.
#pragma once

#include <atomic>
#include <map>

namespace heed::cli {

// While it exists, a signal that would end the process asks the run to save and pause. A second Ctrl-C ends
// the process at once.
class PauseOnSignals {
public:
    PauseOnSignals();
    PauseOnSignals(const PauseOnSignals&) = delete;
    PauseOnSignals& operator=(const PauseOnSignals&) = delete;
    ~PauseOnSignals();

    static const std::atomic<bool>* requested();
    static int exit_status();  // 128 + the signal, or 0 if there was none

private:
    std::map<int, void (*)(int)> previous_;
};

}  // namespace heed::cli
