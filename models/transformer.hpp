// The Transformer (Vaswani et al. 2017): a translator of attention alone, with no recurrence.
#pragma once

#include <optional>

#include "models/translator.hpp"
#include "nn/blocks.hpp"
#include "nn/embedding.hpp"

namespace heed {

// Which of the decoder's attentions to the source a Step shows. Both count from 0.
struct ShownAttention {
    std::optional<Index> layer{};  // default: the last
    std::optional<Index> head{};   // default: the mean of all
};

class Transformer : public Translator {
public:
    // Fused, it has the same parameters and computes the same values, faster.
    Transformer(const Scope& scope, const ModelConfig& config, bool fused = false);

    DecoderState encode(const Padded& source) const override;
    Step step(const Tensor& previous, DecoderState state) const override;
    DecoderState reorder(DecoderState state, const Tensor& rows) const override;
    Tensor loss(const Batch& batch, double label_smoothing) const override;

    Index layers() const { return std::ssize(decoder_); }
    Index heads() const { return options_.heads; }
    void show_attention(const ShownAttention& shown);

protected:
    // What DecoderState::own holds. Each list has one entry for each decoder block.
    struct Caches {
        std::vector<KeyValueCache> source;  // computed once, and shared by a sentence's hypotheses
        std::vector<KeyValueCache> target;  // of the words so far
    };

    Tensor embed(const Embedding& embedding, const Tensor& ids, Index first) const;
    Seen decode(const Tensor& ids, DecoderState& state) const;

    BlockOptions options_;
    Embedding source_embedding_, target_embedding_;
    std::vector<EncoderBlock> encoder_;
    std::vector<DecoderBlock> decoder_;
    LayerNorm encoder_norm_, decoder_norm_;
    Linear output_;
    Dropout dropout_;
    ShownAttention shown_;
};

}  // namespace heed
