#include "models/run/run_preparation.hpp"

#include <unistd.h>

#include <algorithm>

#include "data/split.hpp"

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

}  // namespace

RunPairs choose_pairs(const Recipe& recipe, std::vector<SentencePair> pairs, const RunOptions& options,
                      RunStart& start) {
    start.left_out = select_pairs(pairs, recipe.pairs, recipe.text);
    if (pairs.empty()) {
        throw Error(
            "no pair is left to train on: {} have more than {} words on a side (--max-length), and {} "
            "have an empty side",
            start.left_out.too_long, recipe.pairs.max_length, start.left_out.empty);
    }
    // Validation keeps its long pairs, so that runs of different max_length can be compared.
    RunPairs chosen{.training = std::move(pairs), .validation = options.validation};
    start.validation_left_out =
        select_pairs(chosen.validation, {.max_length = max_sentence_tokens}, recipe.text);
    if (options.validation.empty() && options.hold_out) {
        Split split = hold_out(std::move(chosen.training));  // the same pairs for every seed
        chosen = {.training = std::move(split.train), .validation = std::move(split.valid)};
    }
    start.samples = samples_from(chosen.validation.empty() ? chosen.training : chosen.validation);
    return chosen;
}

std::vector<Example> encode_within_limit(const std::vector<SentencePair>& pairs, const Codecs& codecs,
                                         LeftOut& left_out) {
    std::vector<Example> examples = encode_pairs(pairs, codecs);
    left_out.too_long += static_cast<Index>(std::erase_if(examples, [](const Example& example) {
        return std::max(std::ssize(example.source), std::ssize(example.target)) > max_sentence_tokens;
    }));
    return examples;
}

void require_room_for(const ModelConfig& config) {
    if (config.model != "rnnsearch" && config.model != "rnnencdec") return;
    const Index directions = config.model == "rnnsearch" ? 2 : 1;
    const Index m = config.embedding, n = config.hidden, l = config.maxout, context = directions * n;
    const Index embeddings = (config.source_words + config.target_words) * m;
    const Index grus = directions * 3 * n * (m + n) + 3 * n * (m + context + n);
    const Index output = 2 * l * (n + m + context) + (config.tie_embeddings ? 0 : config.target_words * l);
    const Index at_least = embeddings + grus + output;
    if (at_least > max_parameters) {
        throw Error("a model of these sizes has over {} parameters; the limit is {}", at_least,
                    max_parameters);
    }
    const double needed = 3.0 * sizeof(float) * at_least;  // weights, gradients and some optimizer state
    const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    if (memory > 0 && needed > memory) {
        throw Error(
            "training a model of these sizes takes over {:.1f} GB of memory, and this machine has {:.1f}",
            needed / 1e9, memory / 1e9);
    }
}

Index target_tokens(const std::vector<Example>& examples) {
    Index tokens = 0;
    for (const Example& example : examples) tokens += std::ssize(example.target) + 1;
    return tokens;
}

double unknown_share(const std::vector<Example>& examples) {
    Index unknown = 0;
    for (const Example& example : examples) {
        unknown += std::count(example.target.begin(), example.target.end(), unknown_id);
    }
    return static_cast<double>(unknown) / std::max<Index>(target_tokens(examples) - std::ssize(examples), 1);
}

}  // namespace heed::detail
