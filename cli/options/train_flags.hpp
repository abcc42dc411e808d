// The options of `heed train`: those of any run, and a translator's recipe.
#pragma once

#include "cli/fit_flags.hpp"
#include "models/recipe.hpp"

namespace heed::cli {

// These options are declared first, so that the help begins with them.
struct TrainingData {
    explicit TrainingData(Command& command);

    std::vector<std::string> train, valid;
    std::string preset_name = "tiny";
};

class TrainFlags : public TrainingData, public FitFlags {
public:
    // Declares the options and parses the command.
    explicit TrainFlags(Command& command);

    bool validates_nothing() const;  // --valid none

    Recipe recipe = preset("tiny");
    CorpusFlags corpus;

protected:
    // The options as a config file that repeats this run from any folder, on any number of threads.
    std::string as_config_file(int shards);

    std::string how_to_resume() const override;
    std::string how_to_retry(const std::string& flags) override;

private:
    void declare();
    void reapply();
    void take_initial_model();
    void warn_of_unread_flags() const;
    bool reads_a_pipe() const;

    std::vector<std::string> model_options_;
    FormFlag form_;
};

}  // namespace heed::cli
