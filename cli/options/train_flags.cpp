#include "cli/train_flags.hpp"

#include "autograd/parallel.hpp"
#include "cli/output.hpp"
#include "data/unicode.hpp"

namespace heed::cli {
namespace {

constexpr const char* from_preset = "from the preset";

}  // namespace

TrainFlags::TrainFlags(Command& command) : command_(command) {
    declare_run();
    declare_data();
    declare_model();
    form_ = std::make_unique<FormFlag>(command);
    declare_training();
    command.allow_config_file();
    command.example("heed train --train builtin:train --valid builtin:valid --out runs/first");
    command.example("heed train --train train.en train.fr --preset small --tokenizer bpe --out runs/small");
    command.example("heed train --out runs/small --resume");
    command.parse();
    recipe = preset(preset_);
    command.reapply();
    recipe.form = form_->value();
    recipe.model.options = parse_model_options(model_options_);
    choose_rate();
    check();
}

void TrainFlags::declare_run() {
    add_corpus(command_, "--train CORPUS", train, "The pairs to learn from");
    add_corpus(command_, "--valid CORPUS", valid,
               "The pairs that choose the best model (`none` keeps the last)")
        .default_text("a few of the training pairs, held out");
    command_.option("--out DIR", out, "The folder for the model, checkpoint, log and settings").required();
    command_.option("--preset NAME", preset_, "Sizes and training settings, which other options override")
        .choices(preset_names());
    command_.option("--resume", resume, "Continue the run in --out, or start it if nothing was saved");
    command_.option("--overwrite", overwrite, "Replace the run in --out");
    command_.option("--stop-after N", stop_after, "Pause after N more steps").range(1).default_text("");
    command_.option("--valid-every N", recipe.valid_every, "Validate every N steps, besides once an epoch")
        .default_text("up to 10 times a run, if that is cheap");
    command_.option("--checkpoint-every N", checkpoint_every, "Save a checkpoint every N steps")
        .default_text("about once a minute");
    command_.option("--profile", profile, "Print the time that each operation took");
}

void TrainFlags::declare_data() {
    corpus_ = std::make_unique<CorpusFlags>(command_);
    command_
        .option("--max-length N", recipe.pairs.max_length, "Drop training pairs with more words on a side")
        .range(1, max_sentence_tokens);
    command_.option("--distinct", recipe.pairs.distinct, "Drop training pairs that repeat an earlier one");
    command_.option("--max-pairs N", recipe.pairs.max_pairs, "Train on the first N pairs that remain")
        .default_text("all");
    command_.option("--tokenizer NAME", recipe.text.tokenizer, "How to cut text into tokens")
        .choices({"words", "bpe", "space"});
    command_.option("--lowercase", recipe.text.lowercase, "Lower-case both languages");
    command_.option("--vocabulary-size N", recipe.text.max_words, "Words kept in each language; 0 for all")
        .range(0, max_vocabulary_size - reserved_ids);
    command_.option("--min-count N", recipe.text.min_count, "Keep only words seen at least N times")
        .range(1)
        .default_text(from_preset);
    command_.option("--bpe-merges N", recipe.text.bpe_merges, "With bpe: merges for both languages together");
}

void TrainFlags::declare_model() {
    ModelConfig& model = recipe.model;
    command_.option("--model NAME", model.model, "The kind of model").choices(translator_names());
    const auto size = [&](const std::string& usage, Index& variable, const std::string& help) {
        command_.option(usage, variable, help).range(1, max_layer_size).default_text(from_preset);
    };
    size("--embedding N", model.embedding, "The size of a word's embedding, m");
    size("--hidden N", model.hidden, "The size of a recurrent state, n");
    size("--maxout N", model.maxout, "The size of the maxout layer, l");
    size("--alignment N", model.alignment, "The size of the attention's hidden layer, n'");
    command_.option("--dropout P", model.dropout, "The share of units dropped")
        .range(0, 1)
        .default_text(from_preset);
    command_.option("--tie-embeddings", model.tie_embeddings,
                    "Use the target embedding as the output matrix");
    command_.option("--initialization NAME", recipe.initialization, "The weights' first values")
        .choices({"default", "paper"})
        .default_text(from_preset);
    command_.option("--option NAME=VALUE", model_options_, "A setting for a model of your own").repeated();
}

void TrainFlags::declare_training() {
    TrainingOptions& training = recipe.training;
    const auto option = [&](const std::string& usage, auto& variable, const std::string& help) -> Option& {
        return command_.option(usage, variable, help).default_text(from_preset);
    };
    option("--epochs N", training.epochs, "The run's length, in passes over the pairs").range(1);
    option("--max-steps N", training.max_steps, "The run's length in steps, in place of --epochs")
        .range(1)
        .default_text("");
    option("--batch-size N", training.batch_size, "Pairs in a step").range(1, max_batch_size);
    option("--optimizer NAME", training.optimizer, "How gradients change weights").choices(optimizer_names());
    option("--rate X", training.rate, "The learning rate at its highest");
    option("--schedule NAME", training.schedule, "How the rate changes")
        .choices({"warm-hold-decay", "constant"});
    option("--clip X", training.clip, "The gradient's largest norm; 0 for no limit");
    option("--label-smoothing P", training.label_smoothing, "The target's share spread over all words")
        .range(0, 1);
    option("--average P", recipe.average, "Keep the mean of the weights over this last share of the steps")
        .range(0, 1)
        .default_text("off");
    command_.option("--seed N", training.seed,
                    "Decides the first weights, the order of the data and dropout");
    add_threads(command_, training.threads);
    option("--shards N", training.shards, "Parts of a batch; with the seed, decides every bit of the model")
        .range(0, max_threads)
        .default_text("one a thread");
}

void TrainFlags::check() const {
    if (resume && overwrite) throw UsageError("--resume and --overwrite exclude each other");
    if (out.empty()) throw UsageError("--out is empty; it must name a folder");
    try {
        validate(recipe);
    } catch (const Error& error) {
        throw UsageError("{}", error.what());
    }
    if (command_.given("--epochs") && command_.given("--max-steps")) {
        note("warning: --max-steps sets the run's length, so --epochs has no effect");
    }
    if (command_.given("--option") &&
        (recipe.model.model == "rnnsearch" || recipe.model.model == "rnnencdec")) {
        note(fmt::format("warning: {} reads no --option", recipe.model.model));
    }
}

// A preset's rate suits its own optimizer. Adadelta finds its step size itself, and wants a rate of 1.
void TrainFlags::choose_rate() {
    const std::string& optimizer = recipe.training.optimizer;
    const std::string usual = preset(preset_).training.optimizer;
    if (command_.given("--rate") || optimizer == usual) return;
    if (optimizer == "adadelta") {
        recipe.training.rate = 1;
    } else {
        note(fmt::format("warning: the preset's rate of {} is meant for {}; {} may need another --rate",
                         recipe.training.rate, usual, optimizer));
    }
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
    return command_.as_config_file({"--out", "--resume", "--overwrite", "--stop-after", "--profile",
                                    "--threads", recipe.training.max_steps > 0 ? "--epochs" : "--max-steps"});
}

}  // namespace heed::cli
