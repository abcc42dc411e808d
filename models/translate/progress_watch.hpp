// Says when a translator's training loss stays near that of word frequencies alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/batch.hpp"

namespace heed::detail {

class ProgressWatch {
public:
    ProgressWatch(const std::vector<Example>& examples, Index target_words, double label_smoothing);

    // Takes each step's loss. Gives a warning, once, if the run should have left that level by now.
    std::optional<std::string> after_step(Index step, Index total_steps, double loss);

private:
    double frequencies_loss_ = 0;
    Index steps_near_ = 0;  // in a row
    std::optional<double> mean_loss_;
    bool warned_ = false;
};

}  // namespace heed::detail
