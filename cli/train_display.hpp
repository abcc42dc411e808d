// What `heed train` tells standard error as it runs.
#pragma once

#include <chrono>

#include "models/training_run.hpp"
#include "viz/progress.hpp"

namespace heed::detail {

// What a run of any model shows.
class RunDisplay {
public:
    void start(const RunDescription& run, int shards, int threads, Index steps_done);
    void step(Index step, const StepReport& report);
    void message(std::string_view text);  // above the bar
    static void finish(const std::optional<LogPoint>& best, double seconds,
                       const std::filesystem::path& folder);

    ProgressBar bar;

private:
    RunDescription run_;
    std::optional<double> loss_;  // smoothed
    Index tokens_ = 0;            // in this sitting
    std::chrono::steady_clock::time_point started_;
};

}  // namespace heed::detail

namespace heed::cli {

class TrainDisplay {
public:
    explicit TrainDisplay(const Recipe& recipe) : recipe_(recipe) {}

    void start(const RunStart& start, bool held_out);
    void step(Index step, const StepReport& report, const TranslationModel& model);
    void validation(const LogPoint& point, bool best);
    void warning(const std::string& text) { display_.message("warning: " + text); }
    void finish(const RunResult& result, const std::filesystem::path& folder);

    Index overlap = 0;  // the validation pairs whose source is trained on

private:
    using Clock = std::chrono::steady_clock;

    void show_samples(const TranslationModel& model);

    const Recipe& recipe_;
    RunStart start_;
    detail::RunDisplay display_;
    Clock::time_point sampled_;
};

}  // namespace heed::cli
