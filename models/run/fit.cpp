#include "models/fit.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "models/files/checkpoint.hpp"
#include "models/run/learner_setup.hpp"
#include "models/run/limits.hpp"
#include "models/run/run_settings.hpp"
#include "models/run/step_watch.hpp"
#include "models/run/weight_average.hpp"
#include "nn/serialize.hpp"

namespace heed {
namespace {

using Clock = std::chrono::steady_clock;

Index all_tokens(const Objective& objective) {
    Indices all(objective.tokens ? objective.examples : 0);
    std::iota(all.begin(), all.end(), 0);
    return objective.tokens ? objective.tokens_in(all) : objective.examples;
}

// One sitting of a run: from its start or its checkpoint, to its end or a pause.
class Sitting {
public:
    Sitting(Module& model, const Objective& objective, const FitOptions& options)
        : model_(model),
          objective_(objective),
          options_(options),
          folder_(detail::ranks().is_first() ? options.folder : nullptr),
          metadata_(detail::with_settings(options.metadata, model)),
          weights_(model.parameters()) {
        state_.settings = detail::settings_of(model, objective, options);
        TrainingOptions training = options.training;
        std::optional<detail::CheckpointReader> checkpoint;
        if (options.folder && options.folder->resumes()) {
            checkpoint.emplace(*options.folder / checkpoint_file_name);
            if (checkpoint->state().revision == 0)
                detail::freeze_tied_weights_as_before(model, checkpoint->state().settings, state_.settings);
            checkpoint->require_same(state_.settings, detail::assumed_settings(options), training.shards);
            detail::require_same_settings(checkpoint->file(), model);
            training.shards = static_cast<int>(checkpoint->state().shards);
        }
        const Index first_step = checkpoint ? checkpoint->state().step : -1;
        detail::ranks().require_same(
            fmt::format("{} {} {} {}", state_.settings, training.shards, first_step, options.stop_after),
            "settings, examples or checkpoint");
        learner_ = std::make_unique<Learner>(model, objective, training);
        if (options.profile) learner_->profile_into(*options.profile);
        model.eval();
        plan(model.parameter_count());
        if (checkpoint) restore(*checkpoint);

        started_ = Clock::now();
        if (folder_) {
            if (!checkpoint) folder_->begin();
            log_.emplace(*folder_ / log_file_name, run_, state_.step);
        }
        if (options_.on_start) options_.on_start(run_, learner_->shards(), state_.step);
        if (folder_ && !checkpoint) save();
    }

    FitResult go() {
        const Index first_step = state_.step;
        const auto pauses = [&] {
            const bool is_asked = options_.stop && *options_.stop;  // on any rank
            return detail::ranks().sums({is_asked ? 1.0 : 0.0})[0] > 0 ||
                   (options_.stop_after > 0 && state_.step - first_step >= options_.stop_after);
        };
        if (options_.validate_start && options_.validation.examples > 0 && state_.step == 0) validate_model();
        while (!learner_->finished() && !pauses()) {
            step();
            if (validation_is_due()) validate_model();
            if (!unwritten_best_.empty() && may_write_model()) write_model(unwritten_best_);
            if (folder_ && checkpoint_is_due()) save();
        }
        if (folder_ && saved_step_ != state_.step) save();
        if (detail::ranks().is_first()) take_weights_kept();
        detail::ranks().share_weights(weights_);
        return {.best = state_.best,
                .steps_done = state_.step,
                .seconds = now().seconds,
                .finished = learner_->finished()};
    }

private:
    void plan(Index parameters) {
        state_.shards = learner_->shards();
        run_ = {.model = options_.description.model,
                .max_length = options_.description.max_length,
                .parameters = parameters,
                .training_pairs = objective_.examples,
                .validation_pairs = options_.validation.examples,
                .steps_per_epoch = learner_->steps_per_epoch(),
                .total_steps = learner_->total_steps()};
        if (options_.average > 0) {
            averaged_steps_ = std::max<Index>(std::llround(options_.average * run_.total_steps), 1);
            mean_ = detail::copy_of(weights_);
        }
        if (options_.valid_every == 0 && options_.validation.examples > 0) {
            // Up to ten in a run, if they read at most a twentieth as many tokens as training does.
            const Index affordable = all_tokens(objective_) / (20 * all_tokens(options_.validation));
            const Index wanted = 10 * run_.steps_per_epoch / run_.total_steps;
            validations_per_epoch_ = std::max<Index>(std::min(affordable, wanted), 1);
        }
    }

    void restore(detail::CheckpointReader& checkpoint) {
        checkpoint.read_into(tensors());
        const detail::Strings settings = state_.settings;  // an older checkpoint has fewer
        state_ = checkpoint.state();
        state_.settings = settings;
        learner_->optimizer().set_steps(state_.step);
        earlier_seconds_ = saved_seconds_ = state_.seconds;
        if (std::filesystem::exists(*options_.folder / model_file_name)) {
            saved_step_ = state_.step;
        } else {
            state_.best.reset();  // somebody has taken it away, so the next model must be saved
        }
    }

    void step() {
        const StepReport report = learner_->step();
        state_.step = learner_->steps_done();
        if (steps_in_mean() > 0) detail::add_to_mean(mean_, weights_, steps_in_mean());

        detail::LogWindow& window = state_.window;
        window.loss += report.loss * report.target_tokens;
        window.tokens += report.target_tokens;
        const Index log_every = std::clamp<Index>(run_.total_steps / 100, 1, 100);
        if (state_.step % log_every == 0 || learner_->finished()) {
            const LogPoint point = now(window.loss / window.tokens);
            const double speed = window.tokens / (point.seconds - window.start_seconds);
            if (log_) log_->training(point, report.rate, report.gradient_norm, speed);
            window = {.start_seconds = point.seconds};
        }
        if (options_.on_step) options_.on_step(state_.step, report);
    }

    // Depends on the step alone. A pause brings no validation, which could change which model is the best.
    bool validation_is_due() const {
        const auto parts_done = [&](Index step) {
            return step * validations_per_epoch_ / run_.steps_per_epoch;
        };
        return options_.validation.examples > 0 &&
               (learner_->finished() || parts_done(state_.step) > parts_done(state_.step - 1) ||
                (options_.valid_every > 0 && state_.step % options_.valid_every == 0));
    }

    void validate_model() {
        const LogPoint point = now(finite_loss(options_.validation, detail::ranks()));
        const bool best = !state_.best || point.loss < state_.best->loss;
        if (best) {
            if (may_write_model()) {
                write_model(current());
            } else if (detail::ranks().is_first()) {
                unwritten_best_ = detail::copy_of(current());
            }
            state_.best = point;
        }
        if (log_) log_->validation(point, best);
        if (options_.on_validation) options_.on_validation(point, best);
    }

    // On a small corpus an epoch takes less time than syncing a file.
    bool may_write_model() const { return folder_ && now().seconds >= next_model_seconds_; }

    void write_model(const detail::Weights& weights) {
        detail::write_weights(*folder_ / model_file_name, weights, metadata_);
        unwritten_best_.clear();
        next_model_seconds_ = now().seconds + 2;
    }

    bool checkpoint_is_due() const {
        if (options_.checkpoint_every > 0) return state_.step % options_.checkpoint_every == 0;
        return now().seconds - saved_seconds_ >= std::max(60.0, 50 * seconds_to_save_);
    }

    void save() {
        const double began = now().seconds;
        if (state_.step > 0) {
            // If the last step ruined the weights, nothing has shown it yet.
            detail::Ranks alone;
            finite_loss({.examples = std::min<Index>(objective_.examples, 4), .loss = objective_.loss},
                        alone);
            require_finite_state();
            if (!state_.best) write_model(current());
            if (!unwritten_best_.empty()) write_model(unwritten_best_);
        }
        state_.seconds = began;
        detail::write_checkpoint(*folder_ / checkpoint_file_name, tensors(), metadata_, state_);
        if (state_.step > 0 && folder_->keeps_earlier_run()) {
            folder_->commit();
            log_.emplace(*folder_ / log_file_name, run_, state_.step);  // the log has moved
        }
        saved_step_ = state_.step;
        saved_seconds_ = now().seconds;
        seconds_to_save_ = saved_seconds_ - began;
    }

    // Of current(). The objective knows only the model's own tensors, so a mean takes their place meanwhile.
    double finite_loss(const Objective& objective, detail::Ranks& ranks) {
        double loss = 0;
        swap_in_mean();
        try {
            loss =
                detail::mean_loss(objective, options_.training.batch_size, options_.training.threads, ranks);
        } catch (...) {
            swap_in_mean();
            throw;
        }
        swap_in_mean();
        if (std::isfinite(loss)) return loss;
        throw detail::Diverged(
            "the loss is {} after step {}, so training has diverged; try a lower learning rate", loss,
            state_.step);
    }

    void swap_in_mean() {
        if (steps_in_mean() > 0) detail::swap_values(mean_, weights_);
    }

    void require_finite_state() const try { detail::require_finite(tensors()); } catch (const Error& error) {
        throw detail::Diverged("after step {}, {}, so training has diverged; try a lower learning rate",
                               state_.step, error.what());
    }

    void take_weights_kept() {
        if (!state_.best) {
            swap_in_mean();
        } else if (!unwritten_best_.empty()) {
            detail::swap_values(unwritten_best_, weights_);
        } else {
            SavedModel(*folder_ / model_file_name).load_into(model_);
        }
    }

    // The live tensors that a checkpoint holds.
    detail::Weights tensors() const {
        detail::Weights all;
        const auto add = [&](const std::string& prefix, const detail::Weights& some) {
            for (const auto& [name, tensor] : some) all.push_back({prefix + name, tensor});
        };
        add("model.", weights_);
        add("optimizer.", learner_->optimizer().state());
        add("average.", mean_);
        return all;
    }

    Index steps_in_mean() const {
        return averaged_steps_ == 0 ? 0 : state_.step - (run_.total_steps - averaged_steps_);
    }

    // What is validated and saved.
    const detail::Weights& current() const { return steps_in_mean() > 0 ? mean_ : weights_; }

    LogPoint now(double loss = 0) const {
        return {.step = state_.step,
                .epoch = static_cast<double>(state_.step) / run_.steps_per_epoch,
                .seconds = earlier_seconds_ + std::chrono::duration<double>(Clock::now() - started_).count(),
                .loss = loss};
    }

    Module& model_;
    const Objective& objective_;
    const FitOptions& options_;
    const RunFolder* folder_;  // to write to, so null on all ranks but the first
    detail::Strings metadata_;
    detail::Weights weights_, mean_, unwritten_best_;  // the model's own; the other two only if needed
    std::unique_ptr<Learner> learner_;
    RunDescription run_;
    detail::RunState state_;
    std::optional<detail::LogWriter> log_;
    Index validations_per_epoch_ = 1, averaged_steps_ = 0, saved_step_ = -1;
    Clock::time_point started_;
    double earlier_seconds_ = 0, saved_seconds_ = 0, seconds_to_save_ = 0, next_model_seconds_ = 0;
};

}  // namespace

FitResult fit(Module& model, const Objective& objective, const FitOptions& options) {
    detail::validate_keeping(options.valid_every, options.average);
    for (const char* key : {"format_version", "run", "checksum"}) {
        if (options.metadata.contains(key))
            throw Error("fit: the metadata's key '{}' is Heed's own; choose another", key);
    }
    if (options.validation.loss && options.validation.examples < 1) {
        throw Error("there are too few examples to spare any for validation");
    }
    return Sitting(model, objective, options).go();
}

}  // namespace heed
