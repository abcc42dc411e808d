// A checkpoint: all that a run needs to go on, in one safetensors file (docs/model-format.md).
// It holds no random generator and no place in the data, since both follow from the seed and the step.
#pragma once

#include <optional>

#include "models/model_file.hpp"
#include "models/run_log.hpp"

namespace heed::detail {

// The steps since the log's last line.
struct LogWindow {
    double loss = 0;  // summed over tokens
    Index tokens = 0;
    double start_seconds = 0;
};

struct RunState {
    Strings settings{};  // what must not change, from settings_of
    Index shards = 0;
    Index step = 0;
    double seconds = 0;
    std::optional<LogPoint> best{};
    LogWindow window{};
    Index revision = 1;  // of the rules that the run began under; docs/model-format.md lists them
};

void write_checkpoint(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                      Strings metadata, const RunState& state);

class CheckpointReader {
public:
    explicit CheckpointReader(const std::filesystem::path& path);

    const RunState& state() const { return state_; }
    const SafetensorsReader& file() const { return file_; }

    // Throws an Error that names every difference. 0 shards agree with any number. A setting that the
    // checkpoint lacks had its `assumed` value.
    void require_same(const Strings& settings, const Strings& assumed, Index shards) const;

    void read_into(const std::vector<NamedTensor>& tensors);

private:
    std::filesystem::path path_;
    SafetensorsReader file_;
    RunState state_;
};

}  // namespace heed::detail
