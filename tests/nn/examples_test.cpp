// The examples of nn/README.md.
#include "autograd/gradient_check.hpp"
#include "nn/attention.hpp"
#include "nn/dropout.hpp"
#include "nn/embedding.hpp"
#include "nn/gru.hpp"
#include "nn/serialize.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

// [module]
struct Classifier : Module {
    Classifier(const Scope& scope, Index words, Index classes)
        : Module(scope),
          embedding(scope / "embedding", words, 4),
          gru(scope / "gru", 4, 6),
          dropout(scope / "dropout", 0.1),
          output(scope / "output", 6, classes) {}

    // ids and mask are [time, batch]; the scores are [batch, classes].
    Tensor operator()(const Tensor& ids, const Tensor& mask) const {
        return output(dropout(gru(embedding(ids), {.mask = mask}).last[0]));
    }

    Embedding embedding;  // embedding.weight
    GRU gru;              // gru.weight_ih, gru.weight_hh, gru.bias_ih
    Dropout dropout;
    Linear output;  // output.weight, output.bias
};
// [/module]

}  // namespace

TEST_CASE("example: a module, checked and saved") {
    // [use]
    const Classifier model(Scope({.seed = 7, .dtype = DType::float64}), /*words=*/10, /*classes=*/3);
    const Tensor ids = reshape(Tensor::ids({4, 7, 5, 9, 6, 0}), {3, 2});  // the second sentence is padded
    const auto loss = [&] { return cross_entropy(model(ids, ids > 0), Tensor::ids({2, 0})); };
    const GradientCheck check = check_gradients(loss, model.parameters());
    // [/use]
    CHECK(check);

    const Scratch scratch;
    const std::string path = scratch.path("classifier.safetensors");
    // [save]
    save(model, path, {{"classes", "3"}});
    Classifier copy(Scope(), /*words=*/10, /*classes=*/3);
    const std::map<std::string, std::string> metadata = load(copy, path);
    copy.eval();
    // [/save]
    CHECK(metadata.at("classes") == "3");
    CHECK(distance(copy.output.weight, model.output.weight) < 1e-7);
}

TEST_CASE("example: attention on its own") {
    Random random;
    const Tensor annotations = Tensor::normal({5, 2, 8}, random), state = Tensor::normal({2, 4}, random);
    // [attention]
    const BahdanauAttention attention(Scope(), {.state = 4, .annotation = 8, .alignment = 6});
    const Memory memory =
        attention.prepare(annotations);              // [source, batch, 8], and a mask if there is padding
    const Attended seen = attention(state, memory);  // context [batch, 8], weights [source, batch]
    // [/attention]
    CHECK(seen.context.shape() == Shape{2, 8});
    CHECK(distance(sum(seen.weights, 0), Tensor::ones({2})) < 1e-6);
}
