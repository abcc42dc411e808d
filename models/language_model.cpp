#include "models/language_model.hpp"

#include "autograd/runtime/require.hpp"
#include "models/translator.hpp"
#include "nn/positions.hpp"

namespace heed {
namespace {

LanguageModelConfig validated(const LanguageModelConfig& config) {
    detail::require_between("the number of tokens", config.tokens, 1, max_vocabulary_size);
    detail::require_between("the number of layers", config.layers, 1, max_layers);
    detail::require_between("the context", config.context, 1, max_context);
    detail::require_between("the width", config.blocks.width, 1, max_layer_size);
    detail::require_between("the number of heads", config.blocks.heads, 1, max_heads);
    detail::require_between("the feed-forward size", config.blocks.feed_forward, 1, max_layer_size);
    if (config.blocks.rotary && config.blocks.width % (2 * config.blocks.heads) != 0) {
        throw Error(
            "a width of {} cannot be split into {} heads of an even size, which rotary positions need",
            config.blocks.width, config.blocks.heads);
    }
    return config;
}

}  // namespace

LanguageModel::LanguageModel(const Scope& scope, const LanguageModelConfig& config)
    : Module(scope),
      config_(validated(config)),
      embedding_(scope / "embedding", config.tokens, config.blocks.width, init::normal(1)),
      norm_(scope / "norm", config.blocks.width),
      output_(scope / "output", config.blocks.width, config.tokens) {
    scope.setting("context", fmt::to_string(config.context));
    for (Index i = 0; i < config.layers; ++i) blocks_.emplace_back(scope / i, config.blocks);
}

Tensor LanguageModel::operator()(const Tensor& ids) const {
    Cache nothing;
    return (*this)(ids, nothing);
}

Tensor LanguageModel::operator()(const Tensor& ids, Cache& cache) const {
    require_shape("LanguageModel", "the ids' shape", ids.shape(), {-1, -1});
    cache.resize(blocks_.size());
    const Index past = cache[0].length(), time = ids.size(0);
    Tensor x = embedding_(ids);
    if (!config_.blocks.rotary) x = x + sinusoidal_positions(past, time, config_.blocks.width, dtype());
    for (Index i = 0; i < config_.layers; ++i) x = blocks_[i](x, causal_mask(time, past), cache[i]).output;
    return output_(norm_(x));
}

Tensor LanguageModel::loss(const Tensor& ids) const {
    const Index time = ids.size(0);
    return cross_entropy((*this)(slice(ids, 0, 0, time - 1)), slice(ids, 0, 1, time));
}

Objective next_token_objective(const LanguageModel& model, const Tensor& windows) {
    require_shape("next_token_objective", "the windows' shape", windows.shape(), {-1, -1});
    detail::require_between("a window's length", windows.size(1), 2, model.config().context + 1);
    return {.examples = windows.size(0),
            .loss = [&model, windows](
                        const Shard& shard) { return model.loss(transpose(gather(windows, shard.rows()))); },
            .tokens = [each = windows.size(1) - 1](const Indices& some) { return std::ssize(some) * each; },
            .fingerprint = fingerprint(windows),
            .has_perplexity = true};
}

Sentence generate(const LanguageModel& model, const Sentence& prompt, Index count, Random& random,
                  const GenerationOptions& options) {
    if (prompt.empty()) throw Error("generate: the prompt is empty; it needs at least one token");
    if (model.is_training()) throw Error("generate: the model is in training mode; call eval() first");
    const NoGrad no_grad;
    const Index context = model.config().context;
    Sentence text = prompt;
    Index first = std::max<Index>(std::ssize(text) - context, 0);  // the model sees text[first...]
    LanguageModel::Cache cache;
    for (Index i = 0; i < count; ++i) {
        // The model has never seen a longer context. So when the context is full, only its later half is
        // kept.
        const bool full = std::ssize(text) - first > context;
        if (full) first = std::ssize(text) - (context + 1) / 2;
        if (full || !options.cache) cache.clear();

        const Sentence unread(text.begin() + first + (cache.empty() ? 0 : cache[0].length()), text.end());
        const Tensor scores = model(unsqueeze(Tensor::ids(unread), 1), cache);
        text.push_back(draw_token(scores[std::ssize(unread) - 1][0], options.sampling, random));
        if (options.on_token) options.on_token(text.back());
    }
    return {text.begin() + std::ssize(prompt), text.end()};
}

}  // namespace heed
