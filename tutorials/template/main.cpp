// my-template: RNNsearch with an attention of your own. It works already: change it step by step.
//
//     ./run build my-template
//     build/bin/my-template check --model my-template
//     build/bin/my-template train --model my-template --train builtin:train --out runs/my-template
//     echo 'The cat sleeps.' | build/bin/my-template translate runs/my-template
//
// tutorials/projects/README.md shows how to replace the cell, the decoder, the optimizer or the whole model.
#include "heed.hpp"

using namespace heed;

class MyAttention : public Attention {
public:
    MyAttention(const Scope& scope, const AttentionSizes& sizes, double sharpness = 1)
        : Attention(scope),
          query_(scope / "query", sizes.state, sizes.alignment, {.bias = false}),
          key_(scope / "key", sizes.annotation, sizes.alignment),
          energy_(scope / "energy", sizes.alignment, 1, {.bias = false}),
          sharpness_(sharpness) {}

    // Once for each sentence. The result becomes memory.keys: [source, batch, alignment].
    Tensor keys(const Tensor& annotations) const override { return key_(annotations); }

    // Once for each target word. `state` is [batch, hidden].
    Attended attend(const Tensor& state, const Memory& memory, const State& /*carried*/) const override {
        const Tensor energies = energy_(tanh(query_(state) + memory.keys));  // [source, batch, 1]
        return weigh(sharpness_ * squeeze(energies, -1), memory);
    }

private:
    Linear query_, key_, energy_;
    double sharpness_;
};

class MyModel : public RNNsearch {
public:
    MyModel(const Scope& scope, const ModelConfig& config) : RNNsearch(scope, config, parts(config)) {}

private:
    static RNNsearchParts parts(const ModelConfig& config) {
        // The model's own settings, with their defaults: --option sharpness=2. Any other name is refused.
        const ModelOptions options(config, {{"sharpness", "1"}});
        const double sharpness = options.number("sharpness", 0, 100);
        const auto attention = [=](const Scope& scope, const AttentionSizes& sizes) {
            return std::make_unique<MyAttention>(scope, sizes, sharpness);
        };
        return {.cell = make_cell<FusedGRUCell>, .attention = attention};
    }
};

#ifndef TESTING  // test.cpp includes this file, and has a main function of its own
int main(int argc, char** argv) {
    register_translator("my-template", make_model<MyModel>);
    return cli::run(argc, argv, {.form = Form::fused});
}
#endif
