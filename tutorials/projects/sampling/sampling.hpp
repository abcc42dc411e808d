// Translating by drawing each word from the model's distribution, in place of searching for the best.
#pragma once

#include <cmath>

#include "heed.hpp"

namespace heed::projects {

// Id k, with probability softmax(scores / temperature)[k]. Never padding or <s>. `scores` is [words].
inline TokenId draw_word(const Tensor& scores, double temperature, Random& random) {
    const Tensor scaled = scores / temperature;
    for (const TokenId never : {padding_id, start_id}) scaled.set({never}, -INFINITY);
    const std::vector<double> p = softmax(scaled).to_vector();
    double left = random.uniform();
    for (TokenId word = 0; word < std::ssize(p); ++word) {
        left -= p[word];
        if (left < 0) return word;
    }
    return argmax(scaled).values<TokenId>()[0];  // rounding left the sum of p just short of 1
}

// The model must be in evaluation mode, and the temperature above 0.
inline Sentence sample(const Translator& model, const Sentence& source, double temperature, Random& random) {
    const NoGrad no_grad;
    Sentence words;
    DecoderState state = model.encode(pad({source}));
    while (words.size() < 2 * source.size() + 10) {
        const Step next = model.step(Tensor::ids({words.empty() ? start_id : words.back()}), state);
        const TokenId word = draw_word(next.scores[0], temperature, random);
        if (word == end_id) break;
        words.push_back(word);
        state = next.state;
    }
    return words;
}

}  // namespace heed::projects
