#include "models/training_run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "models/files/checkpoint.hpp"
#include "models/run/run_preparation.hpp"
#include "models/run/weight_average.hpp"

namespace heed {
namespace {

using Clock = std::chrono::steady_clock;

// One sitting of a run: from its start or its checkpoint, to its end or a pause.
class Run {
public:
    Run(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options)
        : recipe_(recipe), options_(options), folder_(options.folder) {
        RunStart start = prepare(std::move(pairs));
        if (folder_) {
            if (!resumed_) folder_->clear();  // only now, so that a mistake above costs no earlier run
            log_.emplace(*folder_ / log_file_name, run_, state_.step);
        }
        if (options_.on_start) options_.on_start(start);
        if (folder_ && !resumed_) save();
    }

    RunResult go() {
        const Index first_step = state_.step;
        const auto pauses = [&] {
            return (options_.stop && *options_.stop) ||
                   (options_.stop_after > 0 && state_.step - first_step >= options_.stop_after);
        };
        while (!trainer_->finished() && !pauses()) {
            step();
            if (validation_is_due()) validate_model();
            if (unwritten_best_.translator && may_write_model()) write_model(unwritten_best_);
            if (folder_ && checkpoint_is_due()) save();
        }
        if (folder_ && saved_step_ != state_.step) save();
        RunResult result{.best = state_.best,
                         .steps_done = state_.step,
                         .seconds = now().seconds,
                         .finished = trainer_->finished()};
        trainer_.reset();  // its memory first
        result.model = std::move(state_.best ? unwritten_best_ : current());
        if (!result.model.translator) result.model = load_model(folder_->path(), recipe_.form);
        return result;
    }

private:
    RunStart prepare(std::vector<SentencePair> all_pairs) {
        RunStart start;
        const detail::RunPairs pairs = detail::choose_pairs(recipe_, std::move(all_pairs), options_, start);
        state_.settings = detail::settings_of(recipe_, pairs.training, pairs.validation);
        std::optional<detail::CheckpointReader> checkpoint;
        if (folder_ && folder_->resumes()) {
            checkpoint.emplace(*folder_ / checkpoint_file_name);
            checkpoint->require_same(state_.settings, recipe_.training.shards);
            recipe_.training.shards = static_cast<int>(checkpoint->state().shards);
        }
        make_model(checkpoint ? checkpoint->codecs() : learn_codecs(pairs.training, recipe_.text));

        std::vector<Example> examples = encode_within_limit(pairs.training, start.left_out);
        validation_ = encode_within_limit(pairs.validation, start.validation_left_out);
        if (validation_.empty() && !options_.validation.empty()) {
            throw Error("every validation pair is empty or has more than {} tokens", max_sentence_tokens);
        }
        start.unknown_share = detail::unknown_share(examples);
        make_trainer(std::move(examples));
        if (checkpoint) restore(*checkpoint);

        start.run = run_;
        start.config = model_.config;
        start.shards = trainer_->shards();
        start.steps_done = state_.step;
        started_ = Clock::now();
        return start;
    }

    std::vector<Example> encode_within_limit(const std::vector<SentencePair>& pairs,
                                             LeftOut& left_out) const {
        return detail::encode_within_limit(pairs, model_.codecs, left_out);
    }

    void make_model(Codecs codecs) {
        model_.config = recipe_.model;
        model_.config.source_words = codecs.source.vocabulary().size();
        model_.config.target_words = codecs.target.vocabulary().size();
        model_.codecs = std::move(codecs);
        detail::require_room_for(model_.config);
        const std::uint64_t seed = recipe_.training.seed;
        model_.translator = make_translator(model_.config, recipe_.form, Scope({.seed = seed}));
        if (recipe_.initialization == "paper") initialize_as_in_paper(*model_.translator, seed);
        model_.translator->eval();
        if (recipe_.average > 0) mean_ = detail::copy_of(model_, recipe_.form);
    }

    void make_trainer(std::vector<Example> examples) {
        const Index pairs = std::ssize(examples), tokens = detail::target_tokens(examples);
        probe_.assign(examples.begin(), examples.begin() + std::min<Index>(pairs, 4));
        trainer_ = std::make_unique<Trainer>(*model_.translator, std::move(examples), recipe_.training);
        if (options_.profile) trainer_->profile_into(*options_.profile);
        state_.shards = trainer_->shards();
        run_ = {.model = model_.config.model,
                .max_length = recipe_.pairs.max_length,
                .parameters = model_.translator->parameter_count(),
                .training_pairs = pairs,
                .validation_pairs = std::ssize(validation_),
                .steps_per_epoch = trainer_->steps_per_epoch(),
                .total_steps = trainer_->total_steps()};
        if (recipe_.average > 0)
            averaged_steps_ = std::max<Index>(std::llround(recipe_.average * run_.total_steps), 1);
        if (recipe_.valid_every == 0 && !validation_.empty()) {
            // Up to ten in a run, if they read at most a twentieth as many tokens as training does.
            const Index affordable = tokens / (20 * detail::target_tokens(validation_));
            const Index wanted = 10 * run_.steps_per_epoch / run_.total_steps;
            validations_per_epoch_ = std::max<Index>(std::min(affordable, wanted), 1);
        }
    }

    void restore(detail::CheckpointReader& checkpoint) {
        checkpoint.read_into(tensors());
        state_ = checkpoint.state();
        trainer_->optimizer().set_steps(state_.step);
        earlier_seconds_ = saved_seconds_ = state_.seconds;
        resumed_ = true;
        if (std::filesystem::exists(*folder_ / model_file_name)) {
            saved_step_ = state_.step;
        } else {
            state_.best.reset();  // somebody has taken it away, so the next model must be saved
        }
    }

    void step() {
        const StepReport report = trainer_->step();
        state_.step = trainer_->steps_done();
        if (steps_in_mean() > 0) detail::add_to_mean(*mean_.translator, *model_.translator, steps_in_mean());

        detail::LogWindow& window = state_.window;
        window.loss += report.loss * report.target_tokens;
        window.tokens += report.target_tokens;
        const Index log_every = std::clamp<Index>(run_.total_steps / 100, 1, 100);
        if (state_.step % log_every == 0 || trainer_->finished()) {
            const LogPoint point = now(window.loss / window.tokens);
            const double speed = window.tokens / (point.seconds - window.start_seconds);
            if (log_) log_->training(point, report.rate, report.gradient_norm, speed);
            window = {.start_seconds = point.seconds};
        }
        if (options_.on_step) options_.on_step(state_.step, report, model_);
    }

    // Depends on the step alone. A pause brings no validation, which could change which model is the best.
    bool validation_is_due() const {
        const auto parts_done = [&](Index step) {
            return step * validations_per_epoch_ / run_.steps_per_epoch;
        };
        return !validation_.empty() &&
               (trainer_->finished() || parts_done(state_.step) > parts_done(state_.step - 1) ||
                (recipe_.valid_every > 0 && state_.step % recipe_.valid_every == 0));
    }

    void validate_model() {
        const LogPoint point = now(finite_loss(validation_));
        const bool best = !state_.best || point.loss < state_.best->loss;
        if (best) {
            if (may_write_model()) {
                write_model(current());
            } else {
                unwritten_best_ = detail::copy_of(current(), recipe_.form);
            }
            state_.best = point;
        }
        if (log_) log_->validation(point, best);
        if (options_.on_validation) options_.on_validation(point, best);
    }

    // On a small corpus an epoch takes less time than syncing a file.
    bool may_write_model() const { return folder_ && now().seconds >= next_model_seconds_; }

    void write_model(const TranslationModel& model) {
        save_model(model, *folder_ / model_file_name);
        unwritten_best_ = {};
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
            finite_loss(probe_);
            if (!state_.best) write_model(current());
            if (unwritten_best_.translator) write_model(unwritten_best_);
        }
        state_.seconds = began;
        detail::write_checkpoint(*folder_ / checkpoint_file_name, model_, state_, tensors());
        saved_step_ = state_.step;
        saved_seconds_ = now().seconds;
        seconds_to_save_ = saved_seconds_ - began;
    }

    double finite_loss(const std::vector<Example>& examples) {
        const double loss = mean_loss(*current().translator, examples, {.threads = recipe_.training.threads});
        if (std::isfinite(loss)) return loss;
        throw Error("the loss is {} after step {}, so training has diverged; try a lower --rate", loss,
                    state_.step);
    }

    // The live tensors that a checkpoint holds.
    std::vector<NamedTensor> tensors() const {
        std::vector<NamedTensor> all;
        const auto add = [&](const std::string& prefix, const std::vector<NamedTensor>& some) {
            for (const auto& [name, tensor] : some) all.push_back({prefix + name, tensor});
        };
        add("model.", model_.translator->parameters());
        add("optimizer.", trainer_->optimizer().state());
        if (mean_.translator) add("average.", mean_.translator->parameters());
        return all;
    }

    Index steps_in_mean() const {
        return averaged_steps_ == 0 ? 0 : state_.step - (run_.total_steps - averaged_steps_);
    }

    // What is validated and saved.
    TranslationModel& current() { return steps_in_mean() > 0 ? mean_ : model_; }

    LogPoint now(double loss = 0) const {
        return {.step = state_.step,
                .epoch = static_cast<double>(state_.step) / run_.steps_per_epoch,
                .seconds = earlier_seconds_ + std::chrono::duration<double>(Clock::now() - started_).count(),
                .loss = loss};
    }

    Recipe recipe_;
    const RunOptions& options_;
    const RunFolder* folder_;
    TranslationModel model_, mean_, unwritten_best_;  // the last two only if needed
    std::unique_ptr<Trainer> trainer_;
    std::vector<Example> validation_;
    std::vector<Example> probe_;  // a few training pairs
    RunDescription run_;
    detail::RunState state_;
    std::optional<detail::LogWriter> log_;
    Index validations_per_epoch_ = 1, averaged_steps_ = 0, saved_step_ = -1;
    bool resumed_ = false;
    Clock::time_point started_;
    double earlier_seconds_ = 0, saved_seconds_ = 0, seconds_to_save_ = 0, next_model_seconds_ = 0;
};

}  // namespace

RunResult run_training(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options) {
    validate(recipe);
    return Run(recipe, std::move(pairs), options).go();
}

TranslationModel train(const Recipe& recipe, std::vector<SentencePair> pairs) {
    return run_training(recipe, std::move(pairs)).model;
}

}  // namespace heed
