// RNNencdec (Cho et al. 2014): the whole source sentence is squeezed into one vector.
//
// This is the reference form. `heed train` runs the fused form, whose loss() does not call step(). After an
// edit here it stops, and asks for --reference.
#pragma once

#include "models/decoder.hpp"
#include "nn/gru.hpp"

namespace heed {

class RNNencdec : public Translator {
public:
    RNNencdec(const Scope& scope, const ModelConfig& config, const CellFactory& cell = make_cell<GRUCell>);

    DecoderState encode(const Padded& source) const override;
    Step step(const Tensor& previous, DecoderState state) const override;

protected:
    Embedding embedding_;
    Dropout dropout_;
    std::unique_ptr<Cell> encoder_;
    Decoder decoder_;
};

}  // namespace heed
