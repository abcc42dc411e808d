// What passes through each layer, forwards and backwards: where does a model saturate, or fall silent?
//
//     fmt::print("{}", to_string(layer_statistics([&] { return model.loss(batch); })));
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/translator.hpp"

namespace heed {

// One kind of operation at one place, over all its calls.
struct LayerStatistics {
    std::string layer{};      // whose parameter was used last: "decoder.attention.query"
    std::string operation{};  // linear, gather, tanh, sigmoid, relu, softmax, or the output at a hook point
    double activation = 0;    // the root mean square of its results
    double gradient = 0;      // and of the loss's gradient with respect to them

    // The share that passes on almost no gradient: the results of tanh and sigmoid within 0.01 of an end, the
    // weight that softmax gives to winners above 0.99, and the units of relu that are never positive.
    double stuck = 0;

    std::string fault() const;  // "saturated", "dead", "no gradient" or ""
};

// Runs `loss` and its backward pass. The layers come in the order of their first use. Every grad() stays as
// it is.
std::vector<LayerStatistics> layer_statistics(const std::function<Tensor()>& loss);

// The same for a translator in evaluation mode, on a few sentences of its commoner words and its own
// translations of them.
std::vector<LayerStatistics> layer_statistics(const Translator& model, const ModelConfig& config,
                                              std::uint64_t seed = 1);

std::string to_string(const std::vector<LayerStatistics>& layers);  // a table

}  // namespace heed
