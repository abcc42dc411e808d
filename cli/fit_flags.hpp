// The training command of a model of any kind: `heed train`'s options, progress bar, run folder and Ctrl-C.
//
//     int train(cli::Command& command) {
//         cli::FitFlags flags(command, {.epochs = 5, .rate = 3e-3});  // the defaults
//         command.parse();
//         MyModel model(Scope({.seed = flags.options.training.seed}));
//         return flags.fit(model, training, validation);
//     }
#pragma once

#include "cli/run_flags.hpp"
#include "models/fit.hpp"

namespace heed::cli {

class FitFlags : public detail::RunFlags {
public:
    // Declares the options. The command writes to this object, so it cannot be copied or const.
    explicit FitFlags(Command& command, const TrainingOptions& defaults = {});
    FitFlags(const FitFlags&) = delete;
    FitFlags& operator=(const FitFlags&) = delete;

    // heed::fit, in the folder that --out names. Returns the command's exit status.
    int fit(Module& model, const Objective& training, const Objective& validation = {},
            const std::map<std::string, std::string>& metadata = {}) const;

    FitOptions options;

private:
    const Command& command_;
    std::string usual_optimizer_;
};

}  // namespace heed::cli
