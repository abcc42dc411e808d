#include "models/run/run_preparation.hpp"

#include <algorithm>

#include "data/split.hpp"
#include "models/check.hpp"
#include "models/fit.hpp"
#include "models/model_file.hpp"
#include "models/run/built_in.hpp"
#include "models/run/learner_setup.hpp"
#include "nn/freeze.hpp"

namespace heed::detail {
namespace {

// The first two whose source is nearest to half a line long.
std::vector<SentencePair> samples_from(const std::vector<SentencePair>& pairs) {
    std::vector<SentencePair> samples(pairs.begin(), pairs.begin() + std::min<Index>(std::ssize(pairs), 100));
    std::stable_sort(samples.begin(), samples.end(), [](const SentencePair& a, const SentencePair& b) {
        return std::abs(std::ssize(a.source) - 50) < std::abs(std::ssize(b.source) - 50);
    });
    samples.resize(std::min<std::size_t>(samples.size(), 2));
    return samples;
}

// A little under the true count for a built-in model, and 0 for any other.
Index least_parameters(const ModelConfig& config) {
    const Index m = config.embedding, n = config.hidden, l = config.maxout;
    const Index embeddings = (config.source_words + (config.share_embeddings ? 0 : config.target_words)) * m;
    const Index untied_words = config.tie_embeddings ? 0 : config.target_words;
    if (is_built_in_transformer(config.model)) {
        const TransformerSizes sizes = transformer_sizes(config);
        return embeddings + untied_words * m + sizes.layers * m * (12 * m + 4 * sizes.blocks.feed_forward);
    }
    if (config.model != "rnnsearch" && config.model != "rnnencdec") return 0;
    const Index directions = config.model == "rnnsearch" ? 2 : 1, context = directions * n;
    const Index grus = directions * 3 * n * (m + n) + 3 * n * (m + context + n);
    return embeddings + grus + 2 * l * (n + m + context) + untied_words * l;
}

// Refuses a model that is too large, before its matrices have taken an hour to initialise.
void require_room_for(const ModelConfig& config, const Recipe& recipe) {
    const Index at_least = least_parameters(config);
    if (at_least > max_parameters) {
        throw Error("a model of these sizes has over {} parameters; the limit is {}", at_least,
                    max_parameters);
    }
    if (!recipe.frozen.empty()) return;  // the Learner will count what is left to train
    require_memory_for(at_least, sizeof(float), recipe.training.optimizer, /*gradients=*/1,
                       /*more_copies=*/recipe.average > 0);
}

}  // namespace

std::optional<TranslationModel> earlier_model(const Recipe& recipe, const RunFolder* folder) {
    if (folder && folder->resumes()) return describe_model(*folder / checkpoint_file_name);
    if (!recipe.initial_model.empty()) return load_model(recipe.initial_model, recipe.form);
    return std::nullopt;
}

Recipe recipe_for(const TranslationModel& initial, Recipe recipe) {
    const double dropout = recipe.model.dropout;
    recipe.model = initial.config;
    recipe.model.dropout = dropout;
    recipe.text = initial.codecs.source.options();
    recipe.initialization = "default";
    return recipe;
}

TranslationModel first_model(const Recipe& recipe, const RunPairs& pairs,
                             std::optional<TranslationModel> earlier) {
    TranslationModel model{recipe.model,
                           earlier ? std::move(earlier->codecs)
                                   : codecs_for(pairs.sources.counts(), pairs.targets.counts(), recipe.text)};
    model.config.source_words = model.codecs.source.vocabulary().size();
    model.config.target_words = model.codecs.target.vocabulary().size();
    require_room_for(model.config, recipe);

    ScopeOptions scope{.seed = recipe.training.seed};
    if (earlier && earlier->translator) {
        auto& stored = scope.stored.emplace();
        for (const auto& [name, tensor] : earlier->translator->parameters()) stored[name] = tensor.detach();
    }
    model.translator = make_translator(model.config, recipe.form, Scope(scope));
    const auto is_shared = [](const NamedTensor& tied) { return tied.name.ends_with("embedding.weight"); };
    if (model.config.share_embeddings && std::ranges::none_of(model.translator->tied_parameters(), is_shared))
        throw Error("the model {} cannot share its embeddings", model.config.model);
    if (recipe.initialization == "paper") initialize_as_in_paper(*model.translator, scope.seed);
    for (const std::string& prefix : recipe.frozen) freeze(*model.translator, prefix);
    model.translator->sampled_words = recipe.sampled_words;
    model.translator->eval();
    return model;
}

void require_forms_agree(const Recipe& recipe) {
    if (recipe.form != Form::fused || !has_fused_form(recipe.model.model)) return;
    ModelConfig small = check_config(recipe.model.model), full = recipe.model;
    small.tie_embeddings = full.tie_embeddings;
    small.options = full.options;
    full.source_words = small.source_words;
    full.target_words = small.target_words;
    for (const ModelConfig& config : {small, full}) {  // the second only if the model cannot be so small
        const CheckResult forms = check_model(config, Form::fused, {.only = {"forms"}}).results.back();
        if (!forms.skipped.empty()) continue;
        if (!forms.finding) return;
        throw Error(
            "the fused form of {} differs from its reference form, so training would ignore an edit. {} "
            "Give --reference, here and wherever you use the model, or make the same edit in the fused form",
            config.model, forms.finding->seen);
    }
}

RunPairs choose_pairs(const Recipe& recipe, const CodecOptions& text, std::vector<SentencePair> pairs,
                      const RunOptions& options, RunStart& start) {
    RunPairs chosen{.validation = options.validation};
    start.left_out = select_pairs(pairs, recipe.pairs, text, recipe.training.threads,
                                  [&](const Words& source, const Words& target) {
                                      chosen.sources.add(source);
                                      chosen.targets.add(target);
                                      chosen.held_out.push_back(false);
                                  });
    if (pairs.empty()) {
        throw Error(
            "no pair is left to train on: {} have more than {} words on a side (--max-length), and {} "
            "have an empty side",
            start.left_out.too_long, recipe.pairs.max_length, start.left_out.empty);
    }
    // Validation keeps its long pairs, so that runs of different max_length can be compared.
    start.validation_left_out =
        select_pairs(chosen.validation, {.max_length = max_sentence_tokens}, recipe.text);
    if (options.on_overlap) options.on_overlap(count_seen_sources(chosen.validation, pairs));
    if (options.validation.empty() && options.hold_out) {
        Split split = hold_out(std::move(pairs), /*seed=*/1, chosen.held_out);  // whatever the run's seed
        pairs = std::move(split.train);
        chosen.validation = std::move(split.valid);
        for (const SentencePair& pair : chosen.validation) {
            chosen.sources.leave_uncounted(split_words(pair.source, text));
            chosen.targets.leave_uncounted(split_words(pair.target, text.for_target()));
        }
    }
    chosen.fingerprint = fingerprint(pairs);
    start.samples = samples_from(chosen.validation.empty() ? pairs : chosen.validation);
    return chosen;
}

std::vector<Example> training_examples(RunPairs& pairs, const Codecs& codecs) {
    std::vector<Example> examples;
    examples.reserve(pairs.held_out.size());
    for (const bool held_out : pairs.held_out) {
        Example example{pairs.sources.take(codecs.source), pairs.targets.take(codecs.target)};
        if (!held_out) examples.push_back(std::move(example));
    }
    pairs.sources = pairs.targets = {};
    return examples;
}

std::vector<Example> within_limit(std::vector<Example> examples, LeftOut& left_out) {
    left_out.too_long += static_cast<Index>(std::erase_if(examples, [](const Example& example) {
        return std::max(std::ssize(example.source), std::ssize(example.target)) > max_sentence_tokens;
    }));
    return examples;
}

double unknown_share(const std::vector<Example>& examples) {
    Index unknown = 0, words = 0;
    for (const Example& example : examples) {
        unknown += std::count(example.target.begin(), example.target.end(), unknown_id);
        words += std::ssize(example.target);
    }
    return static_cast<double>(unknown) / std::max<Index>(words, 1);
}

}  // namespace heed::detail
