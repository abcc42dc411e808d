// Embedding: a learned vector for each word.
#pragma once

#include "nn/module.hpp"

namespace heed {

class Embedding : public Module {
public:
    Embedding(const Scope& scope, Index words, Index size, const Initializer& initializer = init::normal(0.1))
        : Module(scope), weight(scope.parameter("weight", {words, size}, initializer)) {
        scope.hook_points({""});
    }

    // With `shared`, it has no weight of its own, and uses that one's.
    Embedding(const Scope& scope, Index words, Index size, const Embedding* shared)
        : Module(scope), weight(shared ? shared->weight : Embedding(scope, words, size).weight) {
        require_shape(in_layer("Embedding"), "the shared weight", weight.shape(), {words, size});
        if (shared) scope.tie("weight", weight);
        scope.hook_points({""});
    }

    // int32 [...] -> [..., size]
    Tensor operator()(const Tensor& ids) const {
        require_ids(in_layer("Embedding"), ids, weight.size(0));
        return hook(gather(weight, ids));
    }

    Tensor weight;  // [words, size]
};

}  // namespace heed
