// RNNsearch's GRU and readout both multiply E y and c by weights, once for each hypothesis at each step. But
// W c = sum_j a_j (W h_j), and the same words come again and again. So here each annotation and each word is
// projected once, and attention averages the projections (Devlin 2017). Only s is left to multiply.
#include <unordered_map>

#include "autograd/kernels/gru.hpp"
#include "models/fused.hpp"

namespace heed {

using kernels::Matrix;

class FusedRNNsearch::SearchForm : public Translator {
public:
    explicit SearchForm(const FusedRNNsearch& model)
        : Translator(Scope({.dtype = model.dtype()})),
          model_(model),
          decoder_(model.decoder_),
          cell_(static_cast<const GRUCell&>(*decoder_.cell)),
          W_t_(decoder_.readout.candidates.merged_weight()),
          b_t_(decoder_.readout.candidates.bias),
          n_(cell_.hidden_size()),
          m_(decoder_.embedding.weight.size(1)) {}

    DecoderState encode(const Padded& source) const override {
        DecoderState state = model_.encode(source);
        state.memory.annotations = project(state.memory.annotations, m_, {}, {});
        return state;
    }

    Step step(const Tensor& previous, DecoderState state) const override {
        const Tensor word = project_words(previous);
        if (state.position++ > 0) state.hidden = {remember(word, state.context, state.hidden[0])};
        const Attended seen = model_.attention_->attend(state.hidden[0], state.memory, state.carried);
        state.context = seen.context;

        const Tensor candidates = Tensor::empty({previous.size(), W_t_.size(0)}, dtype());
        Matrix(candidates).set_product(state.hidden[0], Matrix(W_t_).columns(0, n_).transposed());
        for (const Tensor& part : {word, seen.context}) Matrix(candidates).add(for_readout(part));
        const Tensor t = max(reshape(candidates, {previous.size(), -1, 2}), /*axis=*/-1);
        return {.scores = decoder_.output(t), .state = state, .attention = seen.weights};
    }

    DecoderState reorder(DecoderState state, const Tensor& rows) const override {
        return model_.reorder(std::move(state), rows);
    }

private:
    // A projection has columns for the GRU's gates, and then for the readout.
    Matrix for_gates(const Matrix& x) const { return x.columns(0, 3 * n_); }
    Matrix for_readout(const Matrix& x) const { return x.columns(3 * n_, x.column_count()); }

    // x stands in [E y ; c] from column `first` on.
    Tensor project(const Tensor& x, Index first, const Tensor& gate_bias, const Tensor& readout_bias) const {
        const Index end = first + x.size(-1);
        const Tensor y = Tensor::empty(with_size(x.shape(), -1, 3 * n_ + W_t_.size(0)), dtype());
        for_gates(y).set_affine(x, Matrix(cell_.weight_ih).columns(first, end), gate_bias);
        for_readout(y).set_affine(x, Matrix(W_t_).columns(n_ + first, n_ + end), readout_bias);
        return y;
    }

    Tensor project_words(const Tensor& ids) const {
        if (constexpr std::size_t most_kept = 4096; known_.size() > most_kept) known_.clear();
        Sentence unknown;
        for (const TokenId id : ids.values<TokenId>()) {
            if (known_.try_emplace(id).second) unknown.push_back(id);
        }
        const Tensor found = project(decoder_.embed(Tensor::ids(unknown)), 0, cell_.bias_ih, b_t_);
        for (Index i = 0; i < std::ssize(unknown); ++i) known_[unknown[i]] = found[i];

        const Tensor all = Tensor::empty({ids.size(), found.size(1)}, dtype());
        for (Index i = 0; i < ids.size(); ++i)
            Matrix(all).rows(i, i + 1).assign(known_[ids.values<TokenId>()[i]]);
        return all;
    }

    Tensor remember(const Tensor& word, const Tensor& context, const Tensor& s) const {
        kernels::GRUTrace gru(s.size(0), cell_.weight_hh);
        gru.before = s;
        Matrix(gru.gates).assign(for_gates(word));
        Matrix(gru.gates).add(for_gates(context));
        Tensor next = Tensor::empty(s.shape(), dtype());
        gru.forward(0, next);
        return next;
    }

    const FusedRNNsearch& model_;
    const Decoder& decoder_;
    const GRUCell& cell_;
    Tensor W_t_, b_t_;  // the readout's
    Index n_, m_;
    mutable std::unordered_map<TokenId, Tensor> known_;  // projected words
};

std::unique_ptr<Translator> FusedRNNsearch::for_search() const {
    return decoder_.is_hooked() ? nullptr : std::make_unique<SearchForm>(*this);
}

}  // namespace heed
