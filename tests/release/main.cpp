// `heed` with the models and the optimizer of the stored runs `lstm` and `transformer`.
#include "cli/cli.hpp"
#include "models/rnnsearch.hpp"

using namespace heed;

namespace {

struct LayerNorm : Module {
    LayerNorm(const Scope& scope, Index size)
        : Module(scope), gain(scope.parameter("gain", {size}, init::constant(1))) {}
    Tensor operator()(const Tensor& x) const {
        const Tensor centred = x - mean(x, -1, true);
        return gain * centred / sqrt(mean(centred * centred, -1, true) + 1e-5);
    }
    Tensor gain;
};

struct LSTMCell : Cell {
    LSTMCell(const Scope& scope, Index inputs, Index hidden)
        : Cell(scope, inputs, hidden), gates(scope / "gates", inputs + hidden, 4 * hidden) {}
    State start(const Tensor& h) const override { return {h, Tensor::zeros(h.shape(), h.dtype())}; }
    State step(const Tensor& x, const State& state) const override {
        const std::vector<Tensor> parts = chunk(gates(concatenate({x, state[0]})), 4);
        const Tensor c = sigmoid(parts[0]) * state[1] + sigmoid(parts[1]) * tanh(parts[2]);
        return {sigmoid(parts[3]) * tanh(c), c};
    }
    Linear gates;
};

struct DotAttention : Attention {
    DotAttention(const Scope& scope, const AttentionSizes& sizes)
        : Attention(scope), key(scope / "key", sizes.annotation, sizes.state, {.bias = false}) {}
    Tensor keys(const Tensor& annotations) const override { return key(annotations); }
    Attended attend(const Tensor& state, const Memory& memory, const State& /*carried*/) const override {
        return weigh(sum(memory.keys * state, -1), memory);
    }
    Linear key;
};

struct LSTM : RNNsearch {
    LSTM(const Scope& scope, const ModelConfig& config)
        : RNNsearch(scope, config, {make_cell<LSTMCell>, make_attention<DotAttention>}) {}
};

// Not much of one: what matters is its name, and that its parameters are nobody else's.
struct Transformer : Translator {
    Transformer(const Scope& scope, const ModelConfig& config)
        : Translator(scope),
          source_words(scope / "source", config.source_words, config.embedding),
          target_words(scope / "target", config.target_words, config.embedding),
          attention(scope / "attention", {config.embedding, config.embedding, config.embedding}),
          norm(scope / "norm", config.embedding),
          output(scope / "output", config.embedding, config.target_words),
          gain(config.options.contains("gain") ? std::stod(config.options.at("gain")) : 1) {}
    DecoderState encode(const Padded& source) const override {
        return {attention.prepare(source_words(source.ids), source.mask)};
    }
    Step step(const Tensor& previous, DecoderState state) const override {
        const Tensor word = target_words(previous);
        const auto [context, weights, carried] = attention(word, state.memory);
        return {output(norm(word + gain * context)), std::move(state), weights};
    }
    Embedding source_words, target_words;
    DotAttention attention;
    LayerNorm norm;
    Linear output;
    double gain;
};

// Its state has a name that no built-in optimizer's has, so only this one can resume its checkpoints.
struct AdamW : Optimizer {
    AdamW(std::vector<NamedTensor> trained, double first_rate)
        : Optimizer(std::move(trained), first_rate, {"size"}) {
        require_positive("rate", first_rate);
    }
    void update(const ParameterBlock& part) const override {
        const auto& [weight, gradient, kept] = part;
        kept[0].assign(0.9 * kept[0] + 0.1 * gradient * gradient);
        weight.assign(weight - rate() * (gradient / sqrt(kept[0] + 1e-6) + 0.01 * weight));
    }
};

}  // namespace

int main(int argc, char** argv) {
    register_translator("lstm", make_model<LSTM>);
    register_translator("transformer", make_model<Transformer>);
    register_optimizer("adamw", [](std::vector<NamedTensor> parameters, double rate) {
        return std::make_unique<AdamW>(std::move(parameters), rate);
    });
    return cli::run(argc, argv);
}
