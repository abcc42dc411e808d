// A language model: the Transformer's decoder with no source to attend to, as in GPT (Radford et al. 2018).
#pragma once

#include <functional>

#include "models/learner.hpp"
#include "models/sampling.hpp"
#include "nn/blocks.hpp"
#include "nn/embedding.hpp"

namespace heed {

constexpr Index max_context = 4096;

struct LanguageModelConfig {
    Index tokens = 0;  // the vocabulary's size
    Index layers = 4;
    Index context = 64;                   // the most tokens that it reads at once
    BlockOptions blocks{.rotary = true};  // without rotary positions, sinusoidal ones are added
};

class LanguageModel : public Module {
public:
    using Cache = std::vector<KeyValueCache>;  // one for each block, or none before the first token

    LanguageModel(const Scope& scope, const LanguageModelConfig& config);

    // The scores of the token after each one: int32 [time, batch] -> [time, batch, tokens].
    Tensor operator()(const Tensor& ids) const;

    // The same for ids that follow those in the cache, which gains them.
    Tensor operator()(const Tensor& ids, Cache& cache) const;

    // The mean cross-entropy of each of the ids [time, batch] but the first, given those before it.
    Tensor loss(const Tensor& ids) const;

    const LanguageModelConfig& config() const { return config_; }
    std::string model_kind() const override { return "language model"; }

private:
    LanguageModelConfig config_;
    Embedding embedding_;
    std::vector<EncoderBlock>
        blocks_;  // a DecoderBlock without its cross-attention is an EncoderBlock, masked
    LayerNorm norm_;
    Linear output_;
};

// For fit() or a Learner. `windows` is int32 [examples, at most context + 1], as cut_into_windows gives them.
Objective next_token_objective(const LanguageModel& model, const Tensor& windows);

struct GenerationOptions {
    SamplingOptions sampling{};
    bool cache = true;                        // false: read the whole context again for each token
    std::function<void(TokenId)> on_token{};  // hears each one as it is drawn
};

// The `count` tokens that follow the prompt. The model must be in evaluation mode.
Sentence generate(const LanguageModel& model, const Sentence& prompt, Index count, Random& random,
                  const GenerationOptions& options = {});

}  // namespace heed
