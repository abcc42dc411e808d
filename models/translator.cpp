#include "models/translator.hpp"

#include "models/run/limits.hpp"

namespace heed {

DecoderState Translator::reorder(DecoderState state, const Tensor& rows) const {
    const auto select = [&](Tensor& x, int batch_axis) {
        if (x.defined()) x = gather(x, rows, batch_axis);
    };
    select(state.memory.annotations, 1);
    select(state.memory.keys, 1);
    select(state.memory.mask, 1);
    select(state.context, 0);
    for (Tensor& x : state.hidden) select(x, 0);
    for (Tensor& x : state.carried) select(x, 0);
    return state;
}

Tensor Translator::loss(const Batch& batch, double label_smoothing) const {
    const CrossEntropyOptions options{
        .ignore_id = padding_id, .label_smoothing = label_smoothing, .reduction = Reduction::sum};
    Tensor total = Tensor::scalar(0, dtype());
    DecoderState state = encode(batch.source);
    for (Index i = 0; i < batch.previous.size(0); ++i) {
        const Step next = step(batch.previous[i], state);
        total = total + cross_entropy(next.scores, batch.target.ids[i], options);
        state = next.state;
    }
    return total;
}

void validate(const ModelConfig& config) {
    detail::require_between("the embedding size", config.embedding, 1, max_layer_size);
    detail::require_between("the hidden size", config.hidden, 1, max_layer_size);
    detail::require_between("the maxout size", config.maxout, 1, max_layer_size);
    detail::require_between("the alignment size", config.alignment, 1, max_layer_size);
    detail::require_between("the source vocabulary's size", config.source_words, 0, max_vocabulary_size);
    detail::require_between("the target vocabulary's size", config.target_words, 0, max_vocabulary_size);
    if (!(config.dropout >= 0 && config.dropout < 1)) {
        throw Error("dropout is {}; it must be at least 0 and less than 1", config.dropout);
    }
    if (config.tie_embeddings && config.maxout != config.embedding) {
        throw Error("tied embeddings need the maxout size ({}) to equal the embedding size ({})",
                    config.maxout, config.embedding);
    }
}

}  // namespace heed
