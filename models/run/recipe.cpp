#include "models/recipe.hpp"

#include <fmt/ranges.h>

#include "data/corpus.hpp"
#include "data/unicode.hpp"
#include "models/run/limits.hpp"
#include "models/search.hpp"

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
    detail::validate_keeping(recipe.valid_every, recipe.average);
}

}  // namespace heed
