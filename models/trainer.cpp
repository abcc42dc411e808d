#include "models/trainer.hpp"

#include "models/run/translation_objective.hpp"

namespace heed {

Objective detail::translation_objective(const Translator& model, const std::vector<Example>& examples,
                                        double label_smoothing) {
    const auto loss = [&, label_smoothing](const Shard& shard) {
        const Batch batch = make_batch(examples, shard.examples);
        return model.loss(batch, label_smoothing).to(DType::float64) / batch.target_tokens;
    };
    return {.examples = std::ssize(examples),
            .loss = loss,
            .tokens = [&](const Indices& chosen) { return count_target_tokens(examples, chosen); },
            .batches = [&](Index size, Random& random) { return shuffled_batches(examples, size, random); }};
}

struct Trainer::Parts {
    Parts(Translator& model, std::vector<Example> all, const TrainingOptions& options)
        : examples(std::move(all)),
          learner(model, detail::translation_objective(model, examples, options.label_smoothing), options) {}

    std::vector<Example> examples;
    Learner learner;
};

Trainer::Trainer(Translator& model, std::vector<Example> examples, const TrainingOptions& options)
    : parts_(std::make_unique<Parts>(model, std::move(examples), options)) {}
Trainer::Trainer(Trainer&&) noexcept = default;
Trainer::~Trainer() = default;

StepReport Trainer::step() { return parts_->learner.step(); }
Index Trainer::steps_done() const { return parts_->learner.steps_done(); }
Index Trainer::steps_per_epoch() const { return parts_->learner.steps_per_epoch(); }
Index Trainer::total_steps() const { return parts_->learner.total_steps(); }
const Indices& Trainer::next_batch() { return parts_->learner.next_batch(); }
int Trainer::shards() const { return parts_->learner.shards(); }
Optimizer& Trainer::optimizer() { return parts_->learner.optimizer(); }
void Trainer::profile_into(Profile& profile) { parts_->learner.profile_into(profile); }

}  // namespace heed
