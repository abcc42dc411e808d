#include "models/recipe.hpp"

#include <fmt/ranges.h>

#include <unordered_set>

#include "autograd/parallel.hpp"
#include "autograd/runtime/require.hpp"
#include "data/corpus.hpp"
#include "data/unicode.hpp"
#include "models/model_settings.hpp"
#include "models/pretrained/pretrained.hpp"
#include "models/search.hpp"
#include "nn/lora.hpp"

namespace heed {

std::vector<std::string> preset_names() { return {"tiny", "small", "paper", "transformer"}; }

Recipe preset(const std::string& name) {
    if (name == "tiny") {
        return {.model = {.embedding = 64, .hidden = 128, .maxout = 64, .alignment = 64, .dropout = 0.05},
                .text = {.min_count = 3, .normalize = true},
                .training = {.epochs = 3, .rate = 8e-3}};
    }
    if (name == "small") {
        return {.model = {.embedding = 128, .hidden = 256, .maxout = 128, .alignment = 256, .dropout = 0.2},
                .text = {.min_count = 2, .normalize = true},
                .training = {.epochs = 6, .rate = 3e-3}};
    }
    if (name == "transformer") {  // with the vocabularies of `small`, so that the two can form an ensemble
        return {.model = {.model = "transformer",
                          .embedding = 128,
                          .dropout = 0.2,
                          .tie_embeddings = true,
                          .layers = 3,
                          .heads = 4,
                          .feed_forward = 256},
                .text = preset("small").text,
                .training = {.epochs = 30, .batch_size = 128, .rate = 4e-3, .weight_decay = 0.05}};
    }
    if (name == "paper") {  // appendices A.2.3 and B
        return {.model = {.embedding = 620, .hidden = 1000, .maxout = 500, .alignment = 1000},
                .text = {.max_words = 30'000, .normalize = true},
                .training = {.epochs = 5,
                             .batch_size = 80,
                             .optimizer = "adadelta",
                             .rate = 1,
                             .schedule = "constant",
                             .label_smoothing = 0},
                .initialization = "paper"};
    }
    throw Error("there is no preset \"{}\"; the presets are {}", name, fmt::join(preset_names(), ", "));
}

namespace {

std::string text_of(const auto& value) { return fmt::to_string(value); }

std::string text_of(const Metadata& options) {
    std::string text;
    for (const auto& [name, value] : options) text += fmt::format(" {}={}", name, value);
    return text.empty() ? "none" : text.substr(1);
}

void validate_options(const std::map<std::string, std::string>& options) {
    constexpr std::size_t max_bytes = 4096;
    std::string text;
    for (const auto& [name, value] : options) text += name + '=' + value;
    if (find_invalid_utf8(text) != std::string_view::npos) throw Error("the model's options are not UTF-8");
    if (text.size() > max_bytes) {
        throw Error("the model's options have {} bytes; the limit is {}", text.size(), max_bytes);
    }
}

}  // namespace

void validate(const Recipe& recipe) {
    validate(recipe.model);
    validate(recipe.text);
    validate(recipe.training);
    validate_options(recipe.model.options);
    if (recipe.model.share_embeddings && !recipe.text.is_shared() && recipe.initial_model.empty())
        throw Error("shared embeddings need one vocabulary for both languages: give --tokenizer shared-bpe");
    detail::require_one_of("the model", recipe.model.model, translator_names());
    detail::require_one_of("the initialization", recipe.initialization, {"default", "paper"});
    detail::require_between("max_length", recipe.pairs.max_length, 1, max_sentence_tokens);
    detail::require_between("max_pairs", recipe.pairs.max_pairs, 0, max_corpus_lines);
    detail::require_between("sampled_words", recipe.sampled_words, 0, max_vocabulary_size);
    detail::require_between("LoRA's rank", recipe.lora, 0, max_lora_rank);
    if (recipe.lora > 0 && recipe.initial_model.empty())
        throw Error("LoRA adapts a trained model: name one with --init");
}

LeftOut select_pairs(std::vector<SentencePair>& pairs, const PairSelection& selection,
                     const CodecOptions& text, int threads, const WordsUser& use) {
    constexpr Index block = 1024;
    const Index count = std::ssize(pairs), wanted = selection.max_pairs > 0 ? selection.max_pairs : count;
    LeftOut left_out;
    std::unordered_set<std::size_t> seen;  // hashes, since the text would double the memory
    Index read = 0, kept = 0;
    while (read < count && kept < wanted) {
        using Words = std::vector<std::string>;
        std::vector<std::pair<Words, Words>> cut(std::min({block, count - read, wanted - kept}));
        parallel_for(std::ssize(cut), threads, [&](Index i) {
            cut[i] = {split_words(pairs[read + i].source, text),
                      split_words(pairs[read + i].target, text.for_target())};
        });
        for (const auto& [source, target] : cut) {
            if (source.empty() || target.empty()) {
                ++left_out.empty;
            } else if (std::max(std::ssize(source), std::ssize(target)) > selection.max_length) {
                ++left_out.too_long;
            } else if (selection.distinct &&
                       !seen.insert(std::hash<std::string>()(fmt::format("{}\t{}", fmt::join(source, " "),
                                                                         fmt::join(target, " "))))
                            .second) {
                ++left_out.repeated;
            } else {
                if (use) use(source, target);
                std::swap(pairs[kept++], pairs[read]);
            }
            ++read;
        }
    }
    left_out.beyond_limit = count - read;
    pairs.resize(kept);
    return left_out;
}

Metadata detail::settings_of(const ModelConfig& config) {
    Metadata settings;
    for_each_setting(config, [&](const ModelSetting& setting, const auto& value) {
        settings[setting.flag()] = text_of(value);
    });
    return settings;
}

Metadata detail::settings_of(const Recipe& recipe) {
    // The Transformer's older checkpoints come from a program in which it had only one form.
    const bool fused = recipe.form == Form::fused && has_fused_form(recipe.model.model) &&
                       !is_built_in_transformer(recipe.model.model);
    const std::filesystem::path& initial = recipe.initial_model;
    Metadata settings = settings_of(recipe.model);
    settings.insert(
        {{"--tokenizer", recipe.text.tokenizer},
         {"--lowercase", text_of(recipe.text.lowercase)},
         {"--vocabulary-size", text_of(recipe.text.max_words)},
         {"--min-count", text_of(recipe.text.min_count)},
         {"--bpe-merges", text_of(recipe.text.bpe_merges)},
         {"--max-length", text_of(recipe.pairs.max_length)},
         {"--distinct", text_of(recipe.pairs.distinct)},
         {"--max-pairs", text_of(recipe.pairs.max_pairs)},
         {"--reference", text_of(!fused)},
         {"--label-smoothing", text_of(recipe.training.label_smoothing)},
         {"--sampled-words", text_of(recipe.sampled_words)},
         {"--lora", text_of(recipe.lora)},
         {"--initialization", recipe.initialization},
         {"--init", initial.empty()
                        ? "none"
                        : (absolute_model(initial) / "").lexically_normal().parent_path().string()}});
    return settings;
}

}  // namespace heed
