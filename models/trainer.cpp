#include "models/trainer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "autograd/parallel.hpp"
#include "models/registry.hpp"
#include "models/run/limits.hpp"
#include "optim/sharded_step.hpp"

namespace heed {
namespace {

enum Stream { data_order, dropout };  // of random numbers

int shard_count(const TrainingOptions& options) {
    if (options.shards > 0) return options.shards;
    const Index threads = options.threads > 0 ? options.threads : available_cores();
    return static_cast<int>(std::clamp<Index>(options.batch_size / 8, 1, threads));
}

class TrainingMode {
public:
    explicit TrainingMode(Module& model) : model_(model) { model_.train(); }
    ~TrainingMode() { model_.eval(); }

private:
    Module& model_;
};

}  // namespace

void validate(const TrainingOptions& options) {
    detail::require_between("the number of epochs", options.epochs, 1, 1'000'000);
    detail::require_between("the number of steps", options.max_steps, 0, 1'000'000'000);
    detail::require_between("the batch size", options.batch_size, 1, max_batch_size);
    detail::require_between("the learning rate", options.rate, 1e-12, 1e12);
    detail::require_between("the clipping norm", options.clip, 0, 1e12);
    detail::require_between("label smoothing", options.label_smoothing, 0, 1);
    detail::require_between("the number of threads", options.threads, 0, max_threads);
    detail::require_between("the number of shards", options.shards, 0, max_threads);

    const auto require_one_of = [](std::string_view kind, const std::string& name,
                                   const std::vector<std::string>& known) {
        if (std::find(known.begin(), known.end(), name) == known.end()) {
            throw Error("the {} is '{}'; it must be one of {}", kind, name, fmt::join(known, ", "));
        }
    };
    require_one_of("optimizer", options.optimizer, optimizer_names());
    require_one_of("schedule", options.schedule, {"warm-hold-decay", "constant"});
}

Trainer::Trainer(Translator& model, std::vector<Example> examples, const TrainingOptions& options)
    : model_(model), examples_(std::move(examples)), options_(options) {
    validate(options);
    if (examples_.empty()) throw Error("Trainer: there are no examples to train on");
    optimizer_ = make_optimizer(options.optimizer, model.parameters(), options.rate);
    schedule_ = options.schedule == "constant" ? constant_rate(options.rate)
                                               : warm_hold_decay(options.rate, total_steps());
    gradients_.resize(shard_count(options));
}

Index Trainer::steps_per_epoch() const {
    return (std::ssize(examples_) + options_.batch_size - 1) / options_.batch_size;
}

Index Trainer::total_steps() const {
    return options_.max_steps > 0 ? options_.max_steps : options_.epochs * steps_per_epoch();
}

const Indices& Trainer::next_batch() {
    if (const Index epoch = steps_done() / steps_per_epoch(); epoch != epoch_) {
        Random random(options_.seed, {data_order, epoch});
        batches_ = shuffled_batches(examples_, options_.batch_size, random);
        epoch_ = epoch;
    }
    return batches_[steps_done() % steps_per_epoch()];
}

// Deals the examples out like cards. They come sorted by length, so every shard gets about the same work.
std::vector<Batch> Trainer::split(const Indices& chosen) const {
    std::vector<Indices> hands(std::min(gradients_.size(), chosen.size()));
    for (std::size_t i = 0; i < chosen.size(); ++i) hands[i % hands.size()].push_back(chosen[i]);
    std::vector<Batch> parts;
    for (const Indices& hand : hands) parts.push_back(make_batch(examples_, hand));
    return parts;
}

StepReport Trainer::step() {
    const Index step = steps_done();
    const std::vector<Batch> parts = split(next_batch());
    Index tokens = 0;
    for (const Batch& part : parts) tokens += part.target_tokens;

    std::vector<double> losses(parts.size());
    std::vector<Profile> profiles(parts.size());
    const auto run_shard = [&](Index shard) {
        thread_random() = Random(options_.seed, {dropout, step, shard});
        std::optional<Profiler> profiler;
        if (profile_ != nullptr) profiler.emplace(profiles[shard]);
        // Divided by the whole batch's tokens, so that the shards' gradients add up to the batch's.
        const Tensor loss = model_.loss(parts[shard], options_.label_smoothing) / static_cast<double>(tokens);
        losses[shard] = loss.item();
        gradients_[shard].backward(loss);
    };
    const auto require_finite = [&](std::string_view what, double value) {
        if (std::isfinite(value)) return;
        throw Error(
            "step {}: the {} is {}. Try a lower learning rate or, in a model of your own, look for a "
            "logarithm of 0 or a division by 0",
            step + 1, what, value);
    };

    StepReport report{.loss = 0, .target_tokens = tokens, .gradient_norm = 0, .rate = schedule_(step)};
    try {
        const TrainingMode mode(model_);
        parallel_for(std::ssize(parts), options_.threads, run_shard);
        report.loss = std::accumulate(losses.begin(), losses.end(), 0.0);
        require_finite("loss", report.loss);

        const auto start = std::chrono::steady_clock::now();
        optimizer_->set_rate(report.rate);
        report.gradient_norm = sharded_step(*optimizer_, gradients_, options_.clip, options_.threads);
        require_finite("gradient's norm", report.gradient_norm);
        // Every thread took part, and the profile sums over threads.
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        profiles[0]["optimizer step"] = {.calls = 1, .forward_seconds = elapsed.count() * shards()};
    } catch (...) {
        gradients_.assign(gradients_.size(), {});  // so that nothing of this step reaches the next
        throw;
    }
    if (profile_ != nullptr) {
        for (const Profile& part : profiles) add_to(*profile_, part);
    }
    return report;
}

}  // namespace heed
