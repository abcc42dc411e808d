// A small Transformer, as a Translator. Its width is the embedding size, and its feed-forward layers have
// twice the hidden size. --option layers=N and --option heads=N set the rest.
#pragma once

#include "models/options.hpp"
#include "models/translator.hpp"
#include "nn/embedding.hpp"
#include "nn/fused/output.hpp"
#include "tutorials/projects/transformer/layers.hpp"

namespace heed::projects {

class Transformer : public Translator {
public:
    Transformer(const Scope& scope, const ModelConfig& config)
        : Translator(scope),
          source_embedding_(scope / "encoder" / "embedding", config.source_words, config.embedding),
          target_embedding_(scope / "decoder" / "embedding", config.target_words, config.embedding),
          encoder_norm_(scope / "encoder" / "norm", config.embedding),
          decoder_norm_(scope / "decoder" / "norm", config.embedding),
          output_(scope / "decoder" / "output", config.embedding, config.target_words,
                  {.shared_weight = config.tie_embeddings ? target_embedding_.weight : Tensor()}),
          dropout_(scope, config.dropout) {
        const auto [layers, heads] = read_options(config);
        const LayerSizes sizes{.width = config.embedding,
                               .heads = heads,
                               .head = (config.embedding + heads - 1) / heads,
                               .inner = 2 * config.hidden,
                               .dropout = config.dropout};
        for (Index i = 0; i < layers; ++i) {
            encoder_.emplace_back(scope / "encoder" / std::to_string(i), sizes);
            decoder_.emplace_back(scope / "decoder" / std::to_string(i), sizes);
        }
    }

    // Each decoder layer has its keys and values of the source in `carried`, and of the target in `hidden`.
    // The batch is their first axis, so the usual reorder() serves.
    DecoderState encode(const Padded& source) const override {
        Tensor x = embed(source_embedding_, source.ids, 0);
        for (const EncoderLayer& layer : encoder_) x = layer(x, for_heads(source.mask));
        x = encoder_norm_(x);
        DecoderState state{.memory = {.mask = source.mask}, .hidden = State(decoder_.size())};
        for (const DecoderLayer& layer : decoder_) state.carried.push_back(layer.prepare(x));
        return state;
    }

    // The attention shown is the last layer's, averaged over its heads.
    Step step(const Tensor& previous, DecoderState state) const override {
        const auto [x, weights] = decode(unsqueeze(previous, 0), state);
        return {
            .scores = output_(x[0]), .state = state, .attention = transpose(squeeze(mean(weights, 1), 1))};
    }

    // No position waits for the one before, so the whole target goes through each layer at once.
    Tensor loss(const Batch& batch, double label_smoothing) const override {
        DecoderState state = encode(batch.source);
        const Tensor x = decode(batch.previous, state).output, ids = reshape(batch.target.ids, {-1});
        std::vector<std::int32_t> real;
        for (std::int32_t i = 0; i < ids.size(); ++i) {
            if (ids.values<TokenId>()[i] != padding_id) real.push_back(i);
        }
        const Tensor rows = Tensor::ids(real);
        return fused_cross_entropy(output_, gather(reshape(x, {ids.size(), -1}), rows), gather(ids, rows),
                                   label_smoothing);
    }

private:
    static std::pair<Index, Index> read_options(const ModelConfig& config) {
        const ModelOptions options(config, {{"layers", "2"}, {"heads", "4"}});
        return {options.whole_number("layers", 1, 64), options.whole_number("heads", 1, 64)};
    }

    // [source, batch] -> [batch, 1, 1, source]
    static Tensor for_heads(const Tensor& mask) { return reshape(transpose(mask), {mask.size(1), 1, 1, -1}); }

    Tensor embed(const Embedding& embedding, const Tensor& ids, Index first) const {
        const Index width = embedding.weight.size(1);
        return dropout_(embedding(ids) * std::sqrt(width) + positions(first, ids.size(0), width, dtype()));
    }

    // Takes the state through the next words, [time, batch]: one of them in search, all in training.
    MultiHead::Result decode(const Tensor& ids, DecoderState& state) const {
        MultiHead::Result last{embed(target_embedding_, ids, state.position), {}};
        for (std::size_t i = 0; i < decoder_.size(); ++i) {
            last = decoder_[i](last.output, state.hidden[i], state.carried[i], for_heads(state.memory.mask));
        }
        state.position += ids.size(0);
        return {decoder_norm_(last.output), last.weights};
    }

    Embedding source_embedding_, target_embedding_;
    std::vector<EncoderLayer> encoder_;
    std::vector<DecoderLayer> decoder_;
    LayerNorm encoder_norm_, decoder_norm_;
    Linear output_;
    Dropout dropout_;
};

}  // namespace heed::projects
