#include "heed.hpp"
#include "tests/catch.hpp"
#include "tests/models/small_models.hpp"
#include "tests/tensors.hpp"
#include "tutorials/projects/coverage/coverage.hpp"
#include "tutorials/projects/lstm/lstm.hpp"
#include "tutorials/projects/luong/luong.hpp"
#include "tutorials/projects/projects.hpp"
#include "tutorials/projects/pytorch-gru/pytorch_gru.hpp"
#include "tutorials/projects/sampling/sampling.hpp"

using namespace heed;
using namespace heed::projects;
using testing::sharp_model;
using testing::small_config;

namespace {

void register_once() { [[maybe_unused]] static const bool done = (register_all(), true); }

Scope exact() { return Scope({.dtype = DType::float64}); }

// sin(first), sin(first + 1), ...: values that are as easy to make in PyTorch.
Tensor wave(const Shape& shape, double first = 0) {
    std::vector<double> values(element_count(shape));
    for (double& value : values) value = std::sin(first++);
    return doubles(values, shape);
}

template <typename SomeCell>
State one_step(const State& state) {
    const SomeCell cell(exact(), 3, 2);
    for (const auto& [name, tensor] : cell.parameters()) tensor.assign(wave(tensor.shape()));
    return cell.step(wave({1, 3}, 10), state);
}

}  // namespace

TEST_CASE("every project's model passes every check") {
    register_once();
    const std::string name =
        GENERATE("lstm", "pytorch-gru", "dot", "scaled-dot", "bilinear", "coverage", "equation-4", "hybrid");
    const CheckReport report = check_model(check_config(name));
    INFO(name << '\n' << report);
    CHECK(report.failed().empty());
}

TEST_CASE("the LSTM gives what torch.nn.LSTMCell does, whose bias_hh is 1 for the forget gate") {
    const State next = one_step<projects::LSTMCell>({wave({1, 2}, 20), wave({1, 2}, 30)});
    CHECK(distance(next[0], doubles({-0.1315413488, -0.7622649809}, {1, 2})) < 1e-9);
    CHECK(distance(next[1], doubles({-0.4038564544, -1.2721800695}, {1, 2})) < 1e-9);
}

TEST_CASE("PyTorch's GRU gives what torch.nn.GRUCell does") {
    const State next = one_step<PyTorchGRUCell>({wave({1, 2}, 20)});
    CHECK(distance(next[0], doubles({-0.2670845220, 0.4844762901}, {1, 2})) < 1e-9);
}

TEST_CASE("dot-product and bilinear attention, by hand") {
    const AttentionSizes sizes{.state = 2, .annotation = 4, .alignment = 1};
    const Tensor state = doubles({1, 2}, {1, 2});
    const Tensor annotations = doubles({1, 0, 0, 1, 0, 1, 0, 0}, {2, 1, 4});
    const auto weights_of = [](double first, double second) {
        return softmax(doubles({first, second}, {2, 1}), /*axis=*/0);
    };
    CHECK(distance(DotAttention(exact(), sizes)(state, annotations).weights, weights_of(3, 2)) < 1e-12);

    const BilinearAttention bilinear(exact(), sizes);
    bilinear.parameter("key.weight").assign(doubles({1, 0, 0, 0, 0, 3, 0, 0}, {2, 4}));
    CHECK(distance(bilinear(state, annotations).weights, weights_of(1, 6)) < 1e-12);
}

TEST_CASE("coverage starts as additive attention, sums its weights, and then looks elsewhere") {
    const AttentionSizes sizes{.state = 2, .annotation = 4, .alignment = 5};
    const CoverageAttention attention(exact(), sizes);
    const Tensor state = wave({2, 2}), annotations = wave({3, 2, 4});
    const Memory memory = attention.prepare(annotations);

    const Attended first = attention(state, memory);
    CHECK(distance(first.weights, BahdanauAttention(exact(), sizes)(state, annotations).weights) < 1e-12);
    const Attended second = attention.attend(state, memory, first.carried);
    CHECK(distance(second.weights, first.weights) > 1e-4);
    CHECK(distance(second.carried[0], transpose(first.weights + second.weights)) < 1e-12);
}

TEST_CASE("equation 4 attends as RNNsearch does, but predicts its first word from s_1") {
    register_once();
    const auto first_step = [](const std::string& name, double gru_bias) {
        const auto model = sharp_model(small_config(name), Form::reference);
        model->parameter("decoder.gru.bias_ih").fill(gru_bias);
        return model->step(Tensor::ids({start_id}), model->encode(pad({{5, 6, 7}})));
    };
    CHECK(distance(first_step("equation-4", 0).attention, first_step("rnnsearch", 0).attention) < 1e-12);
    CHECK(distance(first_step("equation-4", 0).scores, first_step("equation-4", 1).scores) > 0.01);
    CHECK(distance(first_step("rnnsearch", 0).scores, first_step("rnnsearch", 1).scores) == 0);
}

TEST_CASE("AdamW takes the steps of the library's Adam with weight decay") {
    register_once();
    const Shape shape{block_size + 3};
    const Tensor mine = wave(shape).with_grad(), theirs = wave(shape).with_grad();
    const auto adamw = make_optimizer("adamw", {{"w", mine}}, 0.05);
    Adam adam({{"w", theirs}}, {.rate = 0.05, .weight_decay = 0.1});
    for (int step = 0; step < 5; ++step) {
        adamw->zero_grad();
        adam.zero_grad();
        sum((mine * mine + theirs * theirs) * wave(shape, step)).backward();
        adamw->step();
        adam.step();
    }
    CHECK(distance(mine, theirs) < 1e-9);
    CHECK(distance(mine, wave(shape)) > 0.1);
}

TEST_CASE("words are drawn in proportion to their probability, to the power 1 / temperature") {
    const Tensor scores = log(doubles({100, 1, 100, 2, 3}));  // padding, unknown, <s>, </s> and a word
    Random random(1);
    const auto shares = [&](double temperature) {
        constexpr int draws = 20000;
        std::vector<double> counts(5);
        for (int i = 0; i < draws; ++i) ++counts[draw_word(scores, temperature, random)];
        CHECK(counts[padding_id] + counts[start_id] == 0);
        return doubles(counts) / draws;
    };
    CHECK(distance(shares(1), doubles({0, 1, 0, 2, 3}) / 6) < 0.015);
    CHECK(distance(shares(0.5), doubles({0, 1, 0, 4, 9}) / 14) < 0.015);
}

TEST_CASE("sampling near temperature 0 is greedy search") {
    const auto model = sharp_model(small_config("rnnsearch"), Form::reference);
    Random random(1);
    for (const Example& example : testing::random_examples(small_config("rnnsearch"), 10, 6, random)) {
        CHECK(sample(*model, example.source, 1e-6, random) == greedy_search(*model, example.source));
    }
}

TEST_CASE("the hybrid has the layers and heads asked for, and knows the order of the source") {
    register_once();
    ModelConfig config = small_config("hybrid");
    config.layers = 3;
    config.heads = 2;
    const auto model = sharp_model(config, Form::reference);
    const auto scores = [&](const Sentence& source) {
        return model->step(Tensor::ids({start_id}), model->encode(pad({source}))).scores;
    };
    CHECK(model->parameter("encoder.2.self.query.weight").shape() == Shape{6, 5});
    CHECK(distance(scores({4, 5, 6}), scores({4, 6, 5})) > 1e-4);
}
