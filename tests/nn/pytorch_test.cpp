// Layers against an independent implementation. bench/peer/layer_fixture.py stored the results.
#include "nn/layer_norm.hpp"
#include "nn/lstm.hpp"
#include "nn/safetensors.hpp"
#include "nn/stacked.hpp"
#include "tests/catch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

// One case of the file: three sentences of 2, 4 and 1 words.
struct Stored {
    explicit Stored(const std::string& name) {
        SafetensorsReader file(HEED_SOURCE_DIR "/tests/fixtures/layers.safetensors");
        for (const auto& [key, tensor] : file.read_all()) {
            if (key.starts_with(name + "/")) tensors[key.substr(name.size() + 1)] = tensor;
        }
        x = tensors.at("x").with_grad();
    }

    Scope scope() const { return Scope({.dtype = DType::float64, .stored = tensors}); }

    // PyTorch gives zeros at padding.
    Tensor zero_padded(const Tensor& outputs) const { return outputs * unsqueeze(mask, -1); }

    void check(const Module& module, const std::vector<NamedTensor>& results) const {
        Tensor loss = Tensor::scalar(0, DType::float64);
        for (const NamedTensor& result : results) {
            CAPTURE(result.name);
            CHECK(distance(result.tensor, tensors.at(result.name)) < 1e-10);
            loss = loss + sum(sin(result.tensor));
        }
        loss.backward();
        CHECK(distance(x.grad(), tensors.at("x.grad")) < 1e-10);
        for (const NamedTensor& parameter : module.parameters()) {
            CAPTURE(parameter.name);
            CHECK(distance(parameter.tensor.grad(), tensors.at(parameter.name + ".grad")) < 1e-10);
        }
    }

    std::map<std::string, Tensor> tensors;
    Tensor x, mask = doubles({1, 1, 1, 1, 1, 0, 0, 1, 0, 0, 1, 0}, {4, 3});
};

// The k-th tensor of every state, as PyTorch's h_n and c_n hold them.
Tensor all_of(const std::vector<State>& states, int k) {
    std::vector<Tensor> parts(states.size());
    for (std::size_t i = 0; i < states.size(); ++i) parts[i] = states[i].at(k);
    return stack(parts);
}

}  // namespace

TEST_CASE("an LSTM has PyTorch's values and gradients, but repeats its state at padding") {
    const Stored stored("lstm");
    const LSTM lstm(stored.scope(), 2, 3);
    const Unrolled read = lstm(stored.x, {.mask = stored.mask});
    stored.check(lstm, {{"outputs", stored.zero_padded(read.outputs)},
                        {"h", all_of({read.last}, 0)},
                        {"c", all_of({read.last}, 1)}});
    CHECK(distance(read.outputs[3][0], read.outputs[1][0]) == 0);
    CHECK(max(abs(stored.tensors.at("outputs")[3][0])).item() == 0);
}

TEST_CASE("stacked LSTMs have PyTorch's values and gradients") {
    const Stored stored("stacked");
    const StackedCell cell(stored.scope(), 2, 3, make_cell<LSTMCell>, 3);
    const Unrolled read = cell.unroll(stored.x, {.mask = stored.mask});
    const std::vector<State> last = cell.split(read.last);
    stored.check(
        cell,
        {{"outputs", stored.zero_padded(read.outputs)}, {"h", all_of(last, 0)}, {"c", all_of(last, 1)}});
}

TEST_CASE("stacked bidirectional LSTMs have PyTorch's values and gradients") {
    const Stored stored("both_ways");
    const StackedBidirectional encoder(stored.scope(), 2, 3, make_cell<LSTMCell>, 2);
    const std::vector<Bidirectional::Whole> read = encoder.unroll(stored.x, stored.mask);
    const std::vector<State> last{read[0].forward_last, read[0].backward_last, read[1].forward_last,
                                  read[1].backward_last};
    stored.check(
        encoder,
        {{"outputs", stored.zero_padded(read[1].outputs)}, {"h", all_of(last, 0)}, {"c", all_of(last, 1)}});

    const BothWays top = encoder(stored.x, stored.mask);
    CHECK(distance(top.outputs, read[1].outputs) == 0);
    CHECK(distance(top.forward_last, stored.tensors.at("h")[2]) < 1e-10);
    CHECK(distance(top.backward_last, stored.tensors.at("h")[3]) < 1e-10);
}

TEST_CASE("LayerNorm has PyTorch's values and gradients") {
    const Stored stored("layer_norm");
    const LayerNorm norm(stored.scope(), 3);
    stored.check(norm, {{"outputs", norm(stored.x)}});
}
