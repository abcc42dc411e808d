#include "models/run/run_settings.hpp"

#include "models/pretrained/pretrained.hpp"
#include "models/run/built_in.hpp"
#include "models/run/model_settings.hpp"

namespace heed {
namespace {

// FNV-1a, over the text as read: a corpus may be moved, renamed or compressed between sittings.
struct Checksum {
    void add(std::string_view text) {
        for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
    }
    std::string of(std::size_t count, std::string_view things) const {
        return fmt::format("{} {} with checksum {:016x}", count, things, hash);
    }

    std::uint64_t hash = 0xcbf29ce484222325;
};

// Without a fingerprint of its own, the metadata, which may hold a vocabulary, is the best sign of other
// data.
std::string data_of(const Objective& objective, const detail::Strings& metadata) {
    if (objective.examples == 0) return "none";
    if (!objective.fingerprint.empty()) return objective.fingerprint;
    Checksum checksum;
    for (const auto& [key, value] : metadata) checksum.add(key + '\t' + value + '\n');
    return checksum.of(objective.examples, "examples");
}

detail::Strings training_settings(const FitOptions& options) {
    using fmt::to_string;
    const TrainingOptions& training = options.training;
    return {{"--epochs", training.max_steps > 0 ? "unused" : to_string(training.epochs)},
            {"--max-steps", to_string(training.max_steps)},
            {"--batch-size", to_string(training.batch_size)},
            {"--optimizer", training.optimizer},
            {"--rate", to_string(training.rate)},
            {"--schedule", training.own_schedule ? "the program's own" : training.schedule},
            {"--warmup", to_string(training.warmup)},
            {"--halve-every", to_string(training.halve_every)},
            {"--weight-decay", to_string(training.weight_decay)},
            {"--clip", to_string(training.clip)},
            {"--seed", to_string(training.seed)},
            {"--average", to_string(options.average)},
            {"--valid-every", to_string(options.valid_every)},
            {"--freeze", "nothing"}};
}

std::string frozen_names(const Module& model) {
    Checksum names;
    std::size_t frozen = 0;
    for (const auto& [name, tensor] : model.parameters()) {
        if (tensor.requires_grad()) continue;
        names.add(name + '\n');
        ++frozen;
    }
    return frozen == 0 ? "nothing" : names.of(frozen, "tensors");
}

}  // namespace

std::string fingerprint(const Tensor& examples) {
    Checksum checksum;
    checksum.add({reinterpret_cast<const char*>(examples.bytes().data()), examples.bytes().size()});
    return checksum.of(examples.size(), "numbers");
}

std::string fingerprint(const std::vector<SentencePair>& pairs) {
    Checksum checksum;
    for (const SentencePair& pair : pairs) checksum.add(pair.source + '\t' + pair.target + '\n');
    return checksum.of(pairs.size(), "pairs");
}

namespace detail {

Strings settings_of(const Module& model, const Objective& objective, const FitOptions& options) {
    Strings settings = training_settings(options);
    settings["the training data"] = data_of(objective, options.metadata);
    settings["the validation data"] = data_of(options.validation, options.metadata);
    settings["--freeze"] = frozen_names(model);
    settings.insert(options.settings.begin(), options.settings.end());
    return settings;
}

void freeze_tied_weights_as_before(const Module& model, const Strings& then, Strings& now) {
    if (!then.contains("--freeze")) return;
    for (const auto& [name, tensor] : model.tied_parameters()) {
        if (frozen_names(model) != then.at("--freeze")) tensor.node()->is_frozen = tensor.requires_grad();
    }
    if (frozen_names(model) == then.at("--freeze")) now["--freeze"] = then.at("--freeze");
}

Strings assumed_settings(const FitOptions& options) {
    Strings settings = training_settings({});
    settings.insert(options.assumed_settings.begin(), options.assumed_settings.end());
    return settings;
}

Strings settings_of(const Recipe& recipe) {
    using fmt::to_string;
    // The Transformer's older checkpoints come from a program in which it had only one form.
    const bool fused = recipe.form == Form::fused && has_fused_form(recipe.model.model) &&
                       !is_built_in_transformer(recipe.model.model);
    const std::filesystem::path& initial = recipe.initial_model;
    Strings settings = texts_by_flag(recipe.model);
    settings.insert(
        {{"--tokenizer", recipe.text.tokenizer},
         {"--lowercase", to_string(recipe.text.lowercase)},
         {"--vocabulary-size", to_string(recipe.text.max_words)},
         {"--min-count", to_string(recipe.text.min_count)},
         {"--bpe-merges", to_string(recipe.text.bpe_merges)},
         {"--max-length", to_string(recipe.pairs.max_length)},
         {"--distinct", to_string(recipe.pairs.distinct)},
         {"--max-pairs", to_string(recipe.pairs.max_pairs)},
         {"--reference", to_string(!fused)},
         {"--label-smoothing", to_string(recipe.training.label_smoothing)},
         {"--sampled-words", to_string(recipe.sampled_words)},
         {"--initialization", recipe.initialization},
         {"--init", initial.empty()
                        ? "none"
                        : (absolute_model(initial) / "").lexically_normal().parent_path().string()}});
    return settings;
}

}  // namespace detail
}  // namespace heed
