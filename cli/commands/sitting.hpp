// One sitting of a training command: the signals that pause it, and its last words.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <string>

#include "models/fit.hpp"

namespace heed::detail {

// While it exists, a signal that would end the process asks the run to save and pause. A second Ctrl-C ends
// it at once.
class PauseOnSignals {
public:
    PauseOnSignals();
    PauseOnSignals(const PauseOnSignals&) = delete;
    PauseOnSignals& operator=(const PauseOnSignals&) = delete;
    ~PauseOnSignals();

    static const std::atomic<bool>* requested();

    // Says how to go on, and returns the command's exit status.
    int report_pause(Index steps_done, const std::string& how_to_resume) const;
    static int status();

private:
    using Handler = void (*)(int);
    std::map<int, Handler> previous_;
};

// Calls `run`. An error that comes once `started` is set also says how to go on: if the run has diverged, by
// the words of `how_to_retry`.
void reassuring(const RunFolder& folder, const bool& started,
                const std::function<std::string()>& how_to_retry, const std::function<void()>& run);

// A run can diverge and stay finite.
class LossWatch {
public:
    void after_step(Index step, double loss);

    // Throws if the loss has ended far above where it began, and above `guessing`: that of an even guess, if
    // known.
    void require_learnt(const std::optional<LogPoint>& best, const std::string& how_to_retry,
                        double guessing = 0) const;

private:
    double first_ = 0;
    std::array<double, 3> last_{};  // several, since one batch may be hard
};

// "--rate 0.003 --overwrite"
std::string safer_flags(const TrainingOptions& training);

}  // namespace heed::detail
