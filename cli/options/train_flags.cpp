#include "cli/train_flags.hpp"

#include <array>

#include "cli/output.hpp"
#include "data/unicode.hpp"
#include "models/files/checkpoint.hpp"
#include "models/pretrained/pretrained.hpp"
#include "models/run/built_in.hpp"
#include "models/run/model_settings.hpp"
#include "models/run/run_settings.hpp"

namespace heed::cli {
namespace {

constexpr const char* from_preset = "from the preset";
constexpr std::array unused_with_init{"--vocabulary-size", "--min-count", "--bpe-merges", "--initialization"};

std::vector<std::string> flags_not_read_by(const std::string& model) {
    if (detail::is_built_in_transformer(model)) return {"--maxout", "--alignment"};
    if (model == "rnnsearch" || model == "rnnencdec")
        return {"--option", "--layers", "--heads", "--feed-forward"};
    return {};
}

}  // namespace

TrainFlags::TrainFlags(Command& command) : command_(command) {
    declare_run();
    declare_data();
    declare_model();
    form_ = std::make_unique<FormFlag>(command);
    detail::add_training(command, recipe.training, recipe.average, from_preset);
    command
        .option("--label-smoothing P", recipe.training.label_smoothing,
                "The target's share spread over all words")
        .range(0, 1)
        .default_text(from_preset);
    command
        .option("--sampled-words N", recipe.sampled_words,
                "Estimate the softmax from about N words, for speed with a large vocabulary")
        .range(0, max_vocabulary_size)
        .default_text("all");
    command.allow_config_file();
    command.example("heed train --train builtin:train --valid builtin:valid --out runs/first");
    command.example("heed train --train train.en train.fr --preset small --tokenizer bpe --out runs/small");
    command.example("heed train --out runs/small --resume");
    command.example("heed train --init runs/small --train mine.tsv --out runs/tuned");
    command.parse();
    recipe = preset(preset_);
    command.reapply();
    recipe.form = form_->value();
    recipe.model.options = parse_model_options(model_options_);
    if (!recipe.initial_model.empty()) take_initial_model();
    detail::reconcile(command, recipe.training, fine_tunes() ? "adam" : preset(preset_).training.optimizer);
    check();
}

void TrainFlags::declare_run() {
    add_corpus(command_, "--train CORPUS", train, "The pairs to learn from");
    add_corpus(command_, "--valid CORPUS", valid,
               "The pairs that choose the best model (`none` keeps the last)")
        .default_text("a few of the training pairs, held out");
    command_.option("--preset NAME", preset_, "Sizes and training settings, which other options override")
        .choices(preset_names());
    command_.option("--init MODEL", recipe.initial_model,
                    fmt::format("Start from a trained model's weights, with its sizes and vocabularies; "
                                "Adam's default rate is then {}",
                                fine_tuning_rate));
    command_.option("--freeze PREFIX", recipe.frozen,
                    "Leave the parameters whose names begin so as they are");
    declare(command_, recipe.valid_every);
}

void TrainFlags::declare_data() {
    corpus_ = std::make_unique<CorpusFlags>(command_);
    command_
        .option("--max-length N", recipe.pairs.max_length, "Drop training pairs with more words on a side")
        .range(1, max_sentence_tokens);
    command_.option("--distinct", recipe.pairs.distinct, "Drop training pairs that repeat an earlier one");
    command_.option("--max-pairs N", recipe.pairs.max_pairs, "Train on the first N pairs that remain")
        .range(0, max_corpus_lines)
        .default_text("all");
    command_.option("--tokenizer NAME", recipe.text.tokenizer, "How to cut text into tokens")
        .choices({"words", "bpe", "shared-bpe", "space"});
    command_.option("--lowercase", recipe.text.lowercase, "Lower-case both languages");
    command_.option("--vocabulary-size N", recipe.text.max_words, "Words kept in each language; 0 for all")
        .range(0, max_vocabulary_size - reserved_ids);
    command_.option("--min-count N", recipe.text.min_count, "Keep only words seen at least N times")
        .range(1)
        .default_text(from_preset);
    command_.option("--bpe-merges N", recipe.text.bpe_merges, "With bpe: merges for both languages together");
}

void TrainFlags::declare_model() {
    detail::add_model_settings(command_, recipe.model, model_options_, from_preset);
    command_.option("--initialization NAME", recipe.initialization, "The weights' first values")
        .choices({"default", "paper"})
        .default_text(from_preset);
}

// The initial model takes the preset's place in all that it decides. A flag may only agree with it.
void TrainFlags::take_initial_model() {
    std::error_code missing;
    if (overwrite && (equivalent(recipe.initial_model, out, missing) ||
                      equivalent(recipe.initial_model, out / model_file_name, missing))) {
        throw UsageError("--overwrite would remove the model that --init names; choose another --out");
    }
    const bool resumes = resume && std::filesystem::exists(out / checkpoint_file_name);
    const TranslationModel initial =
        detail::describe_model(resumes ? out / checkpoint_file_name : recipe.initial_model);
    recipe.model = initial.config;
    recipe.text = initial.codecs.source.options();
    if (fine_tunes()) {  // a run that began with another default keeps it
        recipe.training.rate =
            resumes ? std::stod(
                          detail::CheckpointReader(out / checkpoint_file_name).state().settings.at("--rate"))
                    : fine_tuning_rate;
    }
    const detail::Strings fixed = detail::settings_of(recipe);
    command_.reapply();
    if (!model_options_.empty()) recipe.model.options = parse_model_options(model_options_);

    const detail::Strings now = detail::settings_of(recipe);
    std::vector<std::string> flags{"--tokenizer", "--lowercase"};
    for (const auto& [flag, value] : detail::texts_by_flag(initial.config)) flags.push_back(flag);
    for (const std::string& flag : flags) {
        if (flag == "--dropout" || now.at(flag) == fixed.at(flag)) continue;
        throw UsageError("{} is {}, but the model that --init names has {}; leave {} out", flag, now.at(flag),
                         fixed.at(flag), flag);
    }
    for (const char* flag : unused_with_init) {
        if (command_.given(flag))
            note(fmt::format("warning: --init brings weights and vocabularies, so {} has no effect", flag));
    }
}

void TrainFlags::check() const {
    if_exists();  // throws if the flags disagree
    if (out.empty()) throw UsageError("--out is empty; it must name a folder");
    try {
        validate(recipe);
    } catch (const Error& error) {
        throw UsageError("{}", error.what());
    }
    for (const std::string& flag : flags_not_read_by(recipe.model.model)) {
        // A run's settings.toml gives every flag, so only a changed value is worth a word.
        if (detail::texts_by_flag(recipe.model).at(flag) ==
            detail::texts_by_flag(preset(preset_).model).at(flag))
            continue;
        if (command_.given(flag)) note(fmt::format("warning: {} reads no {}", recipe.model.model, flag));
    }
}

bool TrainFlags::fine_tunes() const {
    return !recipe.initial_model.empty() && recipe.training.optimizer == "adam";
}

bool TrainFlags::validates_nothing() const { return valid.size() == 1 && to_lower(valid[0]) == "none"; }

std::string TrainFlags::as_config_file(int shards) {
    recipe.training.shards = shards;
    for (std::vector<std::string>* corpus : {&train, &valid}) {
        for (std::string& name : *corpus) {
            if ((corpus == &valid && validates_nothing()) || name == "-" || name.starts_with("builtin:"))
                continue;
            name = std::filesystem::absolute(name);
        }
    }
    std::vector<std::string> left_out{"--out",
                                      "--resume",
                                      "--overwrite",
                                      "--stop-after",
                                      "--profile",
                                      "--threads",
                                      recipe.training.max_steps > 0 ? "--epochs" : "--max-steps"};
    if (!recipe.initial_model.empty()) {
        recipe.initial_model = detail::absolute_model(recipe.initial_model);
        left_out.insert(left_out.end(), unused_with_init.begin(), unused_with_init.end());
    }
    return command_.as_config_file(left_out);
}

}  // namespace heed::cli
