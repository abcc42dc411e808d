// The options of `heed train`.
#pragma once

#include "cli/common.hpp"
#include "cli/run_flags.hpp"
#include "models/training_run.hpp"

namespace heed::cli {

class TrainFlags : public detail::RunFlags {
public:
    // Declares the options and parses the command.
    explicit TrainFlags(Command& command);

    // The options as a config file that repeats this run from any folder, on any number of threads.
    std::string as_config_file(int shards);

    const CorpusFlags& corpus() const { return *corpus_; }
    bool validates_nothing() const;  // --valid none

    Recipe recipe = preset("tiny");
    std::vector<std::string> train, valid;

private:
    void declare_data();
    void declare_run();
    void declare_model();
    void take_initial_model();
    bool fine_tunes() const;  // at fine_tuning_rate, unless --rate is given
    void check() const;

    Command& command_;
    std::string preset_ = "tiny";
    std::vector<std::string> model_options_;
    std::unique_ptr<CorpusFlags> corpus_;  // made in their turn, which is their place in the help
    std::unique_ptr<FormFlag> form_;
};

}  // namespace heed::cli
