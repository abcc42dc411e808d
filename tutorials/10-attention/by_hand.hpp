// Attention over "the black cats", with annotations and parameters that are set by hand.
#pragma once

#include <string>
#include <vector>

#include "tutorials/10-attention/attention.hpp"

namespace book {

inline Tensor numbers(const std::vector<double>& values, const Shape& shape) {
    return Tensor::from(values, shape, DType::float64);
}

struct ByHand {
    const Tensor annotations = numbers({0, 0, 0,   // the
                                        0, 1, 0,   // black: an adjective
                                        1, 0, 1},  // cats: a noun, and plural
                                       {3, 1, 3});
    const Tensor wants_noun = numbers({1, 0}, {1, 2});
    const Tensor wants_adjective = numbers({0, 1}, {1, 2});

    AdditiveAttention attention{Scope({.dtype = DType::float64}), 2, 3, 2};

    ByHand() {
        attention.query.weight.assign(numbers({2, 0, 0, 2}, {2, 2}));      // W_a
        attention.key.weight.assign(numbers({2, 0, 0, 0, 2, 0}, {2, 3}));  // U_a
        attention.key.bias.assign(numbers({-3, -3}, {2}));                 // b
        attention.energy.weight.assign(numbers({2, 2}, {1, 2}));           // v_a
    }

    const std::vector<std::string> words{"the", "black", "cats"};
    Memory memory() const { return attention.prepare(annotations, Tensor::ones({3, 1})); }
};

}  // namespace book
