// What the three parts of the program share. It needs no test library, so that none can make it change.
#pragma once

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>

#include "tests/release/headers.hpp"

using namespace heed;
using namespace heed::cli;

inline int failures = 0;

inline void expect(bool holds, const std::string& claim) {
    if (holds) return;
    fmt::print(stderr, "FAILED: {}\n", claim);
    ++failures;
}

inline bool close_to(double found, double expected, double margin = 1e-5) {
    return std::abs(found - expected) <= margin;
}

template <typename Exception = Error>
bool throws(const std::function<void()>& action) {
    try {
        action();
    } catch (const Exception&) {
        return true;
    }
    return false;
}

inline bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

inline std::string text_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

// The program's own names. With the using-directives above, each use of one stops compiling if a released
// header declares it too. Those that could be functions are objects, which no overload can rescue.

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
        : Attention(scope), key(scope / "key", sizes.annotation, sizes.state, {false}) {}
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
    void update(const Block& part) const override {
        const auto& [weight, gradient, kept] = part;
        kept[0].assign(0.9 * kept[0] + 0.1 * gradient * gradient);
        weight.assign(weight - rate() * (gradient / sqrt(kept[0] + 1e-6) + 0.01 * weight));
    }
};

struct Shard {
    Tensor inputs, targets;
};

using Objective = std::function<Tensor(const Shard&)>;

inline const auto fit = [](Optimizer& optimizer, const Objective& objective, const Shard& shard) {
    for (int i = 0; i < 40; ++i) {
        optimizer.zero_grad();
        objective(shard).backward();
        optimizer.step();
    }
    return objective(shard).item();
};

inline const auto freeze = [](const Tensor& parameter) { return parameter.detach(); };
inline const auto stacked = [](const Tensor& a, const Tensor& b) { return stack({a, b}); };

struct Subcommand {
    std::string name;
    int (*function)(Command&);
};

struct Characters {
    std::string text;
};

void use_tensors_and_layers(const std::filesystem::path& scratch);  // library.cpp
void use_text_and_pictures(const std::filesystem::path& scratch);
void use_models(const std::filesystem::path& scratch);  // models.cpp
