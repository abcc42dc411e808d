// Learner: takes any module through the steps of training, each batch shared out among threads.
// models/fit.hpp adds validation, checkpoints and a log.
//
//     const auto loss = [&](const Shard& shard) {
//         return cross_entropy(model(gather(points, shard.rows())), gather(labels, shard.rows()));
//     };
//     Learner learner(model, {.examples = points.size(0), .loss = loss}, {.epochs = 20});
//     while (!learner.finished()) learner.step();
#pragma once

#include "autograd/profiler.hpp"
#include "models/objective.hpp"
#include "models/training_options.hpp"
#include "nn/module.hpp"
#include "optim/optimizer.hpp"

namespace heed {

namespace detail {
class DataParallel;
}  // namespace detail

// A loss or a weight is no longer finite. Resuming the run would give the same result.
class Diverged : public Error {
public:
    using Error::Error;
};

// A step depends only on the weights, the optimizer and the step's number, which seeds the order of the data
// and dropout. Restore those three, and the run continues exactly.
class Learner {
public:
    Learner(Module& model, Objective objective, const TrainingOptions& options = {});

    // Trains on the next batch, and leaves the model in evaluation mode. If the loss or the gradient is
    // not finite, throws Diverged, and the model stays as it was.
    StepReport step();

    Index steps_done() const { return optimizer_->steps(); }
    Index steps_per_epoch() const {
        return (objective_.examples + options_.batch_size - 1) / options_.batch_size;
    }
    Index total_steps() const {
        return options_.max_steps > 0 ? options_.max_steps : options_.epochs * steps_per_epoch();
    }
    bool finished() const { return steps_done() >= total_steps(); }

    // The examples of the batch that the next step will train on.
    const Indices& next_batch();

    int shards() const;
    Optimizer& optimizer() { return *optimizer_; }

    // From now on, adds the time of every operation, summed over threads, to `profile`.
    void profile_into(Profile& profile);

private:
    void require_finite(std::string_view what, double value) const;
    std::vector<Shard> split_into_shards(const Indices& batch) const;

    Objective objective_;
    TrainingOptions options_;
    std::unique_ptr<Optimizer> optimizer_;
    std::vector<NamedTensor> base_;  // the frozen parameters of a model with LoRA adapters
    Schedule schedule_;
    std::shared_ptr<detail::DataParallel> parallel_;  // the threads and machines, and their gradients
    std::vector<Indices> batches_;                    // of `epoch_`
    Index epoch_ = -1;
};

}  // namespace heed
