// A run's log.jsonl: one JSON object a line. docs/training.md lists the fields.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "autograd/shape.hpp"

namespace heed {

// What the first line says.
struct RunDescription {
    std::string model{};
    Index max_length = 0;           // of an example; 0 if there is no limit
    std::string unit = "examples";  // what the log calls them, as in its key "training_examples"
    Index parameters = 0;
    Index training_examples = 0;
    Index validation_examples = 0;
    Index steps_per_epoch = 0;
    Index total_steps = 0;
};

struct LogPoint {
    Index step = 0;
    double epoch = 0;                          // 1.5: half-way through the second
    double seconds = 0;                        // of training so far, pauses left out
    double loss = 0;                           // for each token, or each example
    std::map<std::string, double> measures{};  // the line's other numbers, such as "rate" or "accuracy"
};

struct RunLog {
    RunDescription run{};
    std::vector<LogPoint> training{};    // each a mean since the one before, with smoothing and dropout
    std::vector<LogPoint> validation{};  // without either
    double seconds = 0;                  // of the last line
    bool finished = false;
};

// `path` is a run folder or its log. The run may still be going, or have been killed.
RunLog read_run_log(const std::filesystem::path& path);

// Whether Heed itself uses that key in the lines of a log.
bool is_log_key(const std::string& key);

namespace detail {

class LogWriter {
public:
    // Of a log that is already there, keeps the lines up to `steps_done`: a killed run repeats the others.
    LogWriter(std::filesystem::path path, const RunDescription& run, Index steps_done);

    void training(const LogPoint& point) const;
    void validation(const LogPoint& point, bool best) const;

private:
    void append(const std::string& line) const;

    std::filesystem::path path_;
};

}  // namespace detail
}  // namespace heed
