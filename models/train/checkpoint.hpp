// A checkpoint: all that a run needs to go on, in one model file (docs/model-format.md). It holds no random
// generator and no place in the data, since both follow from the seed and the step.
#pragma once

#include "models/fit.hpp"

namespace heed::detail {

// The steps since the log's last line.
struct LogWindow {
    double loss = 0;  // summed over tokens
    Index tokens = 0;
    double start_seconds = 0;
};

struct RunState {
    Metadata settings{};  // what must not change when the run resumes, by the names of the flags
    Index shards = 0;
    Index step = 0;
    double seconds = 0;
    std::optional<LogPoint> best{};
    LogWindow window{};
    Index revision = 1;  // of the rules that the run began under; docs/model-format.md lists them
};

inline SavedModel checkpoint_in(const std::filesystem::path& folder) {
    return SavedModel(SafetensorsReader(folder / checkpoint_file_name));
}

Metadata run_settings(const Module& model, const Objective& objective, const FitOptions& options);

// A checkpoint's metadata has the state under the key "run".
std::string to_json(const RunState& state);
RunState state_of(const SavedModel& checkpoint);

// Throws an Error that names every setting in which this run differs from the one that was paused.
void require_same_run(const RunState& paused, const Module& model, const Objective& objective,
                      const FitOptions& options);

}  // namespace heed::detail
