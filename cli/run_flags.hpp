// Options that `heed train` shares with `heed check` and with FitFlags.
#pragma once

#include <optional>

#include "cli/common.hpp"
#include "models/run_folder.hpp"
#include "models/training_options.hpp"

namespace heed::detail {

// Where a run of any model lives, and how this sitting goes.
struct RunFlags {
    void declare(cli::Command& command, Index& valid_every);
    IfExists if_exists() const;

    std::filesystem::path out;
    bool resume = false, overwrite = false, profile = false;
    Index checkpoint_every = 0, stop_after = 0;
};

// In both, `default_text` is what the help calls a default, in place of the variable's value.

// A ModelConfig's settings. The values of --option go to `options`, for parse_model_options.
void add_model_settings(cli::Command& command, ModelConfig& config, std::vector<std::string>& options,
                        const std::optional<std::string>& default_text = {});

// All but label smoothing, which only a translator reads.
void add_training(cli::Command& command, TrainingOptions& training, double& average,
                  const std::optional<std::string>& default_text = {});

// After parsing: gives Adadelta its rate, and warns of flags that have no effect. `usual_optimizer` is the
// one that the default rate is meant for.
void reconcile(const cli::Command& command, TrainingOptions& training, const std::string& usual_optimizer);

}  // namespace heed::detail
