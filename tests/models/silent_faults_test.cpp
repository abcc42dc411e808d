// Faults of a model or a run that would otherwise pass without a word.
#include <cmath>

#include "models/check.hpp"
#include "models/fused.hpp"
#include "models/layer_statistics.hpp"
#include "models/options.hpp"
#include "nn/losses.hpp"
#include "optim/adam.hpp"
#include "optim/clipping.hpp"
#include "optim/sgd.hpp"
#include "optim/sharded_step.hpp"
#include "tests/catch.hpp"
#include "tests/models/small_runs.hpp"
#include "tests/scratch.hpp"

using namespace heed;

TEST_CASE("an optimizer's step is a change that backward notices") {
    const Tensor d = Tensor::scalar(2).with_grad(), g = Tensor::scalar(1).with_grad(), loss = d * g;
    SGD sgd({{"d", d}}, {.rate = 1});
    SECTION("step") {
        (d * d).backward();
        sgd.step();
    }
    SECTION("sharded_step") {
        std::vector<GradientTable> shards(1);
        shards[0].backward(d * d);
        sharded_step(sgd, shards, 0, 1);
    }
    CHECK_THROWS_WITH(loss.backward(), mentions("'multiply'"));
}

TEST_CASE("binary cross-entropy of a sure and wrong prediction is PyTorch's, and leaves Adam finite") {
    const Tensor p = Tensor::from({1, 0.5}, {2}).with_grad();
    const Tensor loss = binary_cross_entropy(p, Tensor::from({0, 1}, {2}));
    loss.backward();
    CHECK(loss.item() == Approx(50.34657));
    CHECK(p.grad().at({0}) == Approx(5e11));
    CHECK(p.grad().at({1}) == Approx(-1));
    Adam adam({{"p", p}});
    adam.step();
    for (const NamedTensor& state : adam.state()) CHECK(std::isfinite(sum(state.tensor).item()));

    p.grad().fill(3e30);  // its square is no float32
    CHECK(gradient_norm(adam.parameters()) == Approx(3e30 * std::sqrt(2)));
}

TEST_CASE("a wrong size names its layer") {
    const Scope scope;
    const Tensor x = Tensor::ones({16, 8});
    CHECK_THROWS_WITH(Linear(scope / "third", 6, 1)(x), mentions("third: linear: the input is [16, 8]"));
    CHECK_THROWS_WITH(GRUCell(scope / "a" / "gru", 6, 8)(x, x), mentions("a.gru: GRU: the input"));
    CHECK_THROWS_WITH(GRU(scope / "reader", 6, 8)(unsqueeze(x, 0)), mentions("reader: unroll: the input"));
    CHECK_THROWS_WITH(Embedding(scope / "words", 3, 2)(Tensor::ids({3})), mentions("words: Embedding: id 3"));
}

TEST_CASE("a model's declared options have defaults and types, and others are refused") {
    const auto declared = [](const std::map<std::string, std::string>& given) {
        return ModelOptions({.model = "mine", .options = given},
                            {{"layers", "2"}, {"scale", "0.5"}, {"gate", "false"}});
    };
    CHECK(declared({}).whole_number("layers", 1, 4) == 2);
    CHECK(declared({{"scale", "1e-2"}}).number("scale", 0, 1) == 0.01);
    CHECK(declared({{"gate", "True"}}).flag("gate"));
    CHECK_THROWS_WITH(declared({{"layres", "2"}}),
                      mentions("mine has the options gate, layers, scale, not 'layres'"));
    CHECK_THROWS_WITH(declared({{"scale", "0,5"}}).number("scale", 0, 1), mentions("scale is '0,5'"));
    CHECK_THROWS_WITH(declared({{"gate", "maybe"}}).flag("gate"), mentions("true or false"));
}

TEST_CASE("a fused run refuses to ignore an edit of step()") {
    // As after an edit of the library: both forms have the new step(), but the fused loss() does not call it.
    struct Edited : RNNsearch {
        using RNNsearch::RNNsearch;
        Step step(const Tensor& previous, DecoderState state) const override {
            state.hidden[0] = 0.99 * state.hidden[0];
            return RNNsearch::step(previous, state);
        }
    };
    struct Fused : Edited {
        using Edited::Edited;
        Tensor loss(const Batch& batch, double smoothing) const override {
            Tensor total = Tensor::scalar(0, dtype());
            DecoderState state = encode(batch.source);
            for (Index i = 0; i < batch.previous.size(0); ++i) {
                const Step next = RNNsearch::step(batch.previous[i], state);
                total = total + cross_entropy(next.scores, batch.target.ids[i],
                                              {padding_id, smoothing, Reduction::sum});
                state = next.state;
            }
            return total;
        }
    };
    register_translator("edited-step", make_model<Edited>, make_model<Fused>);
    Recipe recipe = small_recipe();
    recipe.model.model = "edited-step";
    CHECK_NOTHROW(train(recipe, number_pairs()));
    recipe.form = Form::fused;
    CHECK_THROWS_WITH(train(recipe, number_pairs()), mentions("losses are up to") && mentions("--reference"));
}

TEST_CASE("a run says when its loss stays at that of word frequencies") {
    Recipe recipe = small_recipe();
    recipe.form = Form::fused;
    recipe.training.max_steps = 150;
    std::vector<std::string> warnings;
    const RunOptions options{.on_warning = [&](const std::string& text) { warnings.push_back(text); }};
    run_training(recipe, number_pairs(), options);
    CHECK(warnings.empty());
    recipe.frozen = {"encoder",           "decoder.embedding", "decoder.gru",          "decoder.initial",
                     "decoder.attention", "decoder.readout",   "decoder.output.weight"};
    run_training(recipe, number_pairs(), options);
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], mentions("word frequencies alone"));
}

TEST_CASE("layer statistics show what is saturated or dead") {
    const Scope scope;
    const Linear first(scope / "first", 1, 4), second(scope / "second", 4, 4);
    for (const Linear* layer : {&first, &second}) layer->weight.fill(0);
    first.bias.assign(Tensor::from({9, -9, 9, 0}, {4}));
    second.bias.fill(-2);
    const auto layers =
        layer_statistics([&] { return sum(relu(second(tanh(first(Tensor::ones({3, 1})))))); });
    REQUIRE(layers.size() == 4);
    CHECK(layers[1].layer == "first");
    CHECK(layers[1].stuck == 0.75);
    CHECK(layers[2].activation == 2);
    CHECK(layers[2].fault() == "no gradient");
    CHECK(layers[3].gradient == 1);
    CHECK(layers[3].fault() == "dead");

    const TranslationModel model = train(small_recipe(), number_pairs());
    CHECK(check_weights(*model.translator, model.config).failed().empty());
    model.translator->parameter("decoder.initial.bias").fill(20);
    CHECK_THAT(to_string(check_weights(*model.translator, model.config)),
               mentions("The tanh after decoder.initial is saturated"));
}

TEST_CASE("a damaged model warns, and a damaged checkpoint is refused or resumes to the same model") {
    const Scratch scratch;
    const auto sit = [&](Index stop_after) {
        const RunFolder folder(scratch.path("run"), IfExists::resume);
        return weights_of(
            run_training(small_recipe(), number_pairs(), {.folder = &folder, .stop_after = stop_after})
                .model);
    };
    sit(11);
    const std::string checkpoint = contents_of(scratch.path("run/checkpoint.safetensors"));
    const std::vector<double> expected = sit(0);
    Random random(4);
    int refused = 0;
    for (int trial = 0; trial < 60; ++trial) {
        std::string damaged = checkpoint;
        damaged[random.below(std::ssize(damaged))] ^= static_cast<char>(1 << random.below(8));
        scratch.write("run/checkpoint.safetensors", damaged);
        std::vector<double> resumed = expected;
        try {
            resumed = sit(0);
        } catch (const Error&) {
            ++refused;
        }
        CHECK(resumed == expected);
    }
    CHECK(refused > 50);

    const std::string model = scratch.path("run/model.safetensors");
    load_model(model);
    edit_safetensors(model, [](StoredFile& file) { file.tensors.begin()->second.fill(0); });
    CHECK_THROWS_WITH(load_model(model), mentions("model.safetensors does not match its checksum") &&
                                             mentions("removing the key \"checksum\""));
    edit_safetensors(model, [](StoredFile& file) { file.metadata.erase("checksum"); });
    CHECK_NOTHROW(load_model(model));
}
