// The decoder's equations, which RNNencdec and RNNsearch share (appendix A.2.2 of the paper).
#pragma once

#include "models/translator.hpp"
#include "nn/dropout.hpp"
#include "nn/embedding.hpp"
#include "nn/maxout.hpp"

namespace heed {

// The fused forms do without remember() and predict(), and in beam search without read_out(). After an edit
// to those, `heed train` stops, and asks for --reference.
class Decoder : public Module {
public:
    Decoder(const Scope& scope, const ModelConfig& config, Index context_size, const CellFactory& make,
            const Embedding* source_embedding = nullptr)
        : Module(scope),
          embedding(scope / "embedding", config.target_words, config.embedding,
                    config.share_embeddings ? source_embedding : nullptr),
          initial(scope / "initial", config.hidden, config.hidden),
          cell(make(scope / "gru", config.embedding + context_size, config.hidden)),
          readout(scope / "readout", config.hidden + config.embedding + context_size, config.maxout),
          output(scope / "output", config.maxout, config.target_words,
                 {.shared_weight = config.tie_embeddings ? embedding.weight : Tensor()}),
          dropout(scope, config.dropout) {}

    // s_0 = tanh(W_s h + b), from the encoder's summary of the sentence.
    State start(const Tensor& summary) const { return cell->start(tanh(initial(summary))); }

    // E y
    Tensor embed(const Tensor& ids) const { return dropout(embedding(ids)); }

    // s_i = GRU([E y_i ; c_i], s_{i-1}). The paper prints y_{i-1}; its authors' code takes y_i, as here.
    State remember(const Tensor& word, const Tensor& context, const State& state) const {
        return cell->step(concatenate({word, context}), state);
    }

    // t_i = maxout(W_t [s_{i-1} ; E y_{i-1} ; c_i] + b)
    Tensor read_out(const Tensor& features) const { return dropout(readout(features)); }

    // W_o t_i + b, whose softmax is p(y_i).
    Tensor predict(const Tensor& state, const Tensor& word, const Tensor& context) const {
        return output(read_out(concatenate({state, word, context})));
    }

    Embedding embedding;
    Linear initial;
    std::unique_ptr<Cell> cell;
    Maxout readout;
    Linear output;
    Dropout dropout;
};

}  // namespace heed
