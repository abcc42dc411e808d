// A Transformer's encoder with RNNsearch's decoder. The width is the embedding size.
#pragma once

#include <cmath>

#include "heed.hpp"

namespace heed::projects {

class Hybrid : public Translator {
public:
    Hybrid(const Scope& scope, const ModelConfig& config)
        : Translator(scope),
          width_(config.embedding),
          embedding_(scope / "encoder" / "embedding", config.source_words, width_),
          dropout_(scope / "encoder", config.dropout),
          norm_(scope / "encoder" / "norm", width_),
          summary_(scope / "encoder" / "summary", width_, config.hidden),
          decoder_(scope / "decoder", config, /*context_size=*/width_, make_cell<FusedGRUCell>),
          query_(scope / "decoder" / "query", config.hidden, width_),
          attention_(scope / "decoder" / "attention", width_, {.heads = config.heads}) {
        const BlockOptions options{.width = width_,
                                   .heads = config.heads,
                                   .feed_forward = 2 * config.hidden,
                                   .dropout = config.dropout};
        for (Index i = 0; i < config.layers; ++i) blocks_.emplace_back(scope / "encoder" / i, options);
    }

    // The keys and values have the batch as their first axis, so they go in `carried`.
    DecoderState encode(const Padded& source) const override {
        const Tensor positions = sinusoidal_positions(0, source.ids.size(0), width_, dtype());
        Tensor x = dropout_(embedding_(source.ids) * std::sqrt(width_) + positions);
        for (const EncoderBlock& block : blocks_) x = block(x, padding_mask(source.mask)).output;
        x = norm_(x);
        const KeyValueCache offered = attention_.offer(x);
        return {.memory = {.mask = source.mask},
                .hidden = decoder_.start(summary_(x[0])),  // the first word has seen them all
                .carried = {offered.keys, offered.values}};
    }

    // RNNsearch::step, but for the attention: its one query is a sequence of length 1.
    Step step(const Tensor& previous, DecoderState state) const override {
        const Tensor word = decoder_.embed(previous);
        if (state.position++ > 0) state.hidden = decoder_.remember(word, state.context, state.hidden);
        const Seen seen = attention_(unsqueeze(query_(state.hidden[0]), 0),
                                     {state.carried[0], state.carried[1]}, padding_mask(state.memory.mask));
        state.context = seen.output[0];
        return {.scores = decoder_.predict(state.hidden[0], word, state.context),
                .state = state,
                .attention = transpose(squeeze(mean(seen.weights, 1), 1))};  // over heads: [source, batch]
    }

private:
    Index width_;
    Embedding embedding_;
    Dropout dropout_;
    std::vector<EncoderBlock> blocks_;
    LayerNorm norm_;
    Linear summary_;
    Decoder decoder_;
    Linear query_;
    MultiHeadAttention attention_;
};

}  // namespace heed::projects
