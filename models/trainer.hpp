// Trainer: a Learner (models/learner.hpp) for a translator and its examples.
// models/training_run.hpp adds text, validation, checkpoints and a log.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "autograd/profiler.hpp"
#include "models/training_options.hpp"
#include "models/translator.hpp"
#include "optim/optimizer.hpp"
#include "optim/schedules.hpp"

namespace heed {

// Its methods are Learner's.
class Trainer {
public:
    Trainer(Translator& model, std::vector<Example> examples, const TrainingOptions& options = {});
    Trainer(Trainer&&) noexcept;
    ~Trainer();

    StepReport step();

    Index steps_done() const;
    Index steps_per_epoch() const;
    Index total_steps() const;
    bool finished() const { return steps_done() >= total_steps(); }

    const Indices& next_batch();
    int shards() const;
    Optimizer& optimizer();
    void profile_into(Profile& profile);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace heed
