// Follows the losses of a training command, and puts them into words.
#pragma once

#include <array>

#include "models/fit.hpp"
#include "viz/progress.hpp"

namespace heed::cli {

class TrainingProgress {
public:
    // `even_guess` is the loss of giving every token the same probability, or 0 if that is not known.
    TrainingProgress(RunDescription run, double even_guess) : run_(std::move(run)), even_guess_(even_guess) {}

    void show_start(int shards, int threads, Index steps_done) const;
    ProgressStatus after_step(Index step, const StepReport& report);
    std::string describe(const LogPoint& validation, bool best) const;

    // A run can diverge and stay finite. Throws if its loss has ended far above where it began.
    void require_learnt(const std::optional<LogPoint>& best, const std::string& how_to_retry) const;

private:
    RunDescription run_;
    double even_guess_, first_loss_ = 0;
    std::array<double, 3> last_losses_{};  // several, since one batch may be hard
    std::optional<double> smoothed_loss_;
    Index tokens_ = 0;  // since `started_`
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

void show_result(const FitResult& result, const std::filesystem::path& model);

std::string counted(Index count, std::string_view noun);  // "1 step", "1,200 steps"

}  // namespace heed::cli
