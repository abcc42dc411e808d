// RNNencdec (Cho et al. 2014): the whole source sentence is squeezed into one vector.
//
// This is the reference form. `heed train` and `heed translate` run models/fused/models.cpp in its place, so
// give them --reference to see the effect of an edit here.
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
