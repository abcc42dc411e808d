// The decoder as section 3.1 of the paper prints it.
#pragma once

#include "heed.hpp"

namespace heed::projects {

class Equation4 : public RNNsearch {
public:
    using RNNsearch::RNNsearch;

    // Attend with s_{i-1}; then s_i = f(s_{i-1}, y_{i-1}, c_i); then p(y_i) = g(y_{i-1}, s_i, c_i).
    Step step(const Tensor& previous, DecoderState state) const override {
        const Tensor word = decoder_.embed(previous);
        const Attended seen = attention_->attend(state.hidden[0], state.memory, state.carried);
        state.carried = seen.carried;
        state.hidden = decoder_.remember(word, seen.context, state.hidden);
        ++state.position;
        return {.scores = decoder_.predict(state.hidden[0], word, seen.context),
                .state = state,
                .attention = seen.weights};
    }
};

}  // namespace heed::projects
