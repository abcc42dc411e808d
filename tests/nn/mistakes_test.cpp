// Uses of layers and files that would give a wrong number and no sign of it.
#include "nn/blocks.hpp"
#include "nn/embedding.hpp"
#include "nn/freeze.hpp"
#include "nn/serialize.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

struct Tied : Module {
    explicit Tied(const Scope& scope)
        : Module(scope),
          wte(scope / "wte", 5, 4),
          lm_head(scope / "lm_head", 4, 5, {.shared_weight = wte.weight}) {}

    Embedding wte;
    Linear lm_head;
};

}  // namespace

TEST_CASE("a block refuses masks of another convention") {
    const EncoderBlock block(Scope(),
                             {.width = 4, .heads = 2, .feed_forward = 4, .fused = GENERATE(false, true)});
    const Tensor x = Tensor::ones({3, 1, 4}), square = Tensor::ones({3, 3, 4});
    CHECK_THROWS_WITH(block(x, log(causal_mask(3).to(DType::float32))),
                      mentions("1 where a position is used"));

    const Tensor one_sentence = Tensor::from({1, 1, 0}, {3, 1});
    CHECK_THROWS_WITH(block(x, one_sentence), mentions("the mask is [3, 1]") && mentions("padding_mask"));
    CHECK_THROWS_WITH(block(x, Tensor::ones({1, 3, 3})), mentions("the mask is [1, 3, 3]"));
    CHECK(block(x, padding_mask(one_sentence)).weights.at({0, 1, 0, 2}) == 0);

    // Time and batch are both 3, so only the values show that this is a batch's mask.
    const Tensor three_sentences = Tensor::from({1, 1, 1, 1, 0, 1, 0, 0, 1}, {3, 3});
    CHECK_THROWS_WITH(block(square, three_sentences), mentions("those of a [time, batch] mask"));
    for (const Tensor& mask : {causal_mask(3), transpose(causal_mask(3)), Tensor::ones({3, 3})})
        CHECK_NOTHROW(block(square, mask));
}

TEST_CASE("a refused mask leaves the cache as it was") {
    const DecoderBlock block(Scope(), {.width = 4, .heads = 2, .feed_forward = 4});
    const Tensor x = Tensor::ones({2, 1, 4}), wrong = causal_mask(7);
    KeyValueCache past;
    (void)block.self.attend_to_itself(x, causal_mask(2), past);
    CHECK_THROWS(block.self.attend_to_itself(x, wrong, past));
    CHECK_THROWS(block(x, past, block.cross.offer(x), wrong));
    CHECK(past.length() == 2);
}

TEST_CASE("a loss on the attention weights has the same gradient in both forms") {
    const auto gradient = [](bool fused) {
        const MultiHeadAttention attention(Scope({.dtype = DType::float64}), 4, {.heads = 2, .fused = fused});
        Random random(1);
        const Tensor x = noise({3, 2, 4}, random).with_grad();
        const Seen seen = attention(x, attention.offer(x), causal_mask(3));
        (sum(seen.weights * seen.weights) + sum(seen.output)).backward();
        return x.grad();
    };
    CHECK(distance(gradient(true), gradient(false)) < 1e-12);
}

TEST_CASE("a tied weight is frozen and unfrozen under either name") {
    const Tied model{Scope()};
    freeze(model, GENERATE("wte", "lm_head", "lm_head.weight"));
    CHECK_FALSE(model.wte.weight.requires_grad());
    unfreeze(model, GENERATE("wte", "lm_head"));
    CHECK(model.lm_head.weight.requires_grad());
    CHECK(freeze(model).size() == 2);
}

TEST_CASE("a tied weight loads from under either name, or both if they agree") {
    const Scratch scratch;
    const std::string path = scratch.path("a");
    const NamedTensor bias{"lm_head.bias", Tensor::zeros({5})};
    const auto weight = [](const char* name, double value) {
        return NamedTensor{name, Tensor::full({5, 4}, value)};
    };
    Tied model{Scope()};
    write_safetensors(path, {bias, weight("lm_head.weight", 2)});
    load(model, path);
    CHECK(model.wte.weight.at({4, 3}) == 2);
    write_safetensors(path, {bias, weight("lm_head.weight", 3), weight("wte.weight", 3)});
    load(model, path);
    CHECK(model.wte.weight.at({4, 3}) == 3);
    write_safetensors(path, {bias, weight("lm_head.weight", 4), weight("wte.weight", 5)});
    CHECK_THROWS_WITH(load(model, path), mentions("lm_head.weight"));
}

TEST_CASE("a file records the settings that no shape shows, and another model refuses it") {
    const Scratch scratch;
    const auto block = [](Index heads, bool rotary) {
        return EncoderBlock(Scope(), {.width = 8, .heads = heads, .feed_forward = 4, .rotary = rotary});
    };
    save(block(2, true), scratch.path("a"));
    EncoderBlock same = block(2, true), unrotated = block(2, false), more_heads = block(4, true);
    CHECK(load(same, scratch.path("a")).empty());
    CHECK_THROWS_WITH(load(unrotated, scratch.path("a")),
                      mentions("rotary is true, but this model's is false"));
    CHECK_THROWS_WITH(load(more_heads, scratch.path("a")), mentions("heads is 2, but this model's is 4"));
}

TEST_CASE("a stored tensor that an operation made is refused") {
    const Tensor B = Tensor::ones({3, 1}).with_grad(), sum = Tensor::ones({3, 2}) + B;
    const auto layer = [](const Tensor& weight) {
        return Linear(Scope({.stored = {{{"weight", weight}}}}), 2, 3, {.bias = false});
    };
    CHECK_THROWS_WITH(layer(sum), mentions("'weight' is the result of 'add'"));
    CHECK(layer(sum.detach()).weight.at({0, 0}) == 2);
}

TEST_CASE("layer normalisation of a large constant is zero") {
    const LayerNorm norm(Scope(), 768);
    CHECK(distance(norm(Tensor::full({2, 768}, 40000.1)), Tensor::zeros({2, 768})) == 0);
}
