#include "models/learner.hpp"

#include <algorithm>
#include <cmath>

#include "models/train/data_parallel.hpp"
#include "nn/lora.hpp"
#include "optim/registry.hpp"

namespace heed {
namespace {

enum Stream { data_order, dropout };  // of random numbers

void require_trainable(const std::vector<NamedTensor>& parameters, const Objective& objective) {
    if (objective.examples < 1)
        throw Error("there are no examples to train on; the data is empty or too short");
    if (std::ranges::any_of(parameters, &Tensor::requires_grad, &NamedTensor::tensor)) return;
    throw Error("there is nothing to train: {}",
                parameters.empty() ? "the model has no parameters" : "every parameter is frozen");
}

void require_frozen(const std::vector<NamedTensor>& base) {
    for (const auto& [name, x] : base) {
        if (x.requires_grad())
            throw Error("'{}' was unfrozen during a LoRA run; start a new run to train it", name);
    }
}

}  // namespace

Learner::Learner(Module& model, Objective objective, const TrainingOptions& options)
    : objective_(std::move(objective)), options_(options) {
    validate(options);
    require_trainable(model.parameters(), objective_);
    parallel_ = std::make_shared<detail::DataParallel>(model, options);
    detail::require_memory_for(model, options.optimizer, std::ssize(parallel_->gradients()));

    // Under LoRA the base model gets no optimizer state, which would triple its memory.
    std::vector<NamedTensor> all = model.parameters(), trained;
    const bool has_adapters = std::ranges::any_of(all, detail::is_adapter, &NamedTensor::name);
    for (const NamedTensor& named : all)
        (has_adapters && !named.tensor.requires_grad() ? base_ : trained).push_back(named);
    optimizer_ = make_optimizer(options.optimizer, trained, options.rate);
    schedule_ = make_schedule(options, steps_per_epoch(), total_steps());
}

StepReport Learner::step() {
    require_frozen(base_);
    const std::vector<Shard> shards = split_into_shards(next_batch());
    const Index tokens = objective_.tokens_in(next_batch());

    // Forward and backward. Each shard's loss counts by its share of the batch, so the gradients add up.
    const double loss = parallel_->run(std::ssize(shards), [&](Index i, GradientTable& gradients) {
        thread_random() = Random(options_.seed, {dropout, steps_done(), i});
        const double share = static_cast<double>(objective_.tokens_in(shards[i].examples)) / tokens;
        const Tensor part = share * objective_.loss_of(shards[i]);
        gradients.backward(part);
        return part.item();
    });
    require_finite("loss", loss);

    // Add the shards' gradients, clip the sum, and step.
    optimizer_->set_rate(schedule_(steps_done()));
    const double norm = parallel_->update(*optimizer_, options_);
    require_finite("gradient's norm", norm);
    return {.loss = loss, .target_tokens = tokens, .gradient_norm = norm, .rate = optimizer_->rate()};
}

void Learner::require_finite(std::string_view what, double value) const {
    if (std::isfinite(value)) return;
    throw Diverged(
        "step {}: the {} is {}. Try a lower learning rate or, in a model of your own, look for a "
        "logarithm of 0 or a division by 0",
        steps_done() + 1, what, value);
}

void Learner::profile_into(Profile& profile) { parallel_->profile = &profile; }

int Learner::shards() const { return parallel_->shards(); }

const Indices& Learner::next_batch() {
    if (const Index epoch = steps_done() / steps_per_epoch(); epoch != epoch_) {
        batches_ = objective_.epoch(options_.batch_size, Random(options_.seed, {data_order, epoch}));
        const Index empty = std::ranges::count(batches_, Indices());
        if (std::ssize(batches_) != steps_per_epoch() || empty > 0) {
            throw Error("the objective gave {} batches, {} of them empty; an epoch has {}, none empty",
                        batches_.size(), empty, steps_per_epoch());
        }
        epoch_ = epoch;
    }
    return batches_[steps_done() % steps_per_epoch()];
}

// Example i goes to shard i % shards. If the examples come sorted by length, every shard gets about the same
// work.
std::vector<Shard> Learner::split_into_shards(const Indices& batch) const {
    std::vector<Shard> shards;
    for (Index i = 0; i < std::ssize(batch); ++i) {
        if (i < parallel_->shards()) shards.push_back({.step = steps_done(), .number = i});
        shards[i % parallel_->shards()].examples.push_back(batch[i]);
    }
    return shards;
}

}  // namespace heed
