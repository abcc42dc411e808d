// The fused forms of RNNencdec and RNNsearch, which the `heed` command runs unless given --reference.
// They have the parameters of the reference forms, and tests hold their values and gradients equal.
#pragma once

#include "models/rnnencdec.hpp"
#include "models/rnnsearch.hpp"

namespace heed {

class FusedRNNencdec final : public RNNencdec {
public:
    FusedRNNencdec(const Scope& scope, const ModelConfig& config);
    Tensor loss(const Batch& batch, double label_smoothing) const override;
};

class FusedRNNsearch final : public RNNsearch {
public:
    FusedRNNsearch(const Scope& scope, const ModelConfig& config);
    DecoderState reorder(DecoderState state, const Tensor& rows) const override;
    Tensor loss(const Batch& batch, double label_smoothing) const override;
    std::unique_ptr<Translator> for_search() const override;

private:
    class SearchForm;  // fused/search_form.cpp
};

}  // namespace heed
