// Hooks and LoRA, on small modules and on every translator in both forms.
#include <barrier>

#include "autograd/parallel.hpp"
#include "models/fit.hpp"
#include "models/layer_statistics.hpp"
#include "models/search.hpp"
#include "nn/freeze.hpp"
#include "nn/fused/gru.hpp"
#include "nn/fused/lstm.hpp"
#include "nn/hook.hpp"
#include "nn/lora.hpp"
#include "nn/losses.hpp"
#include "nn/sequential.hpp"
#include "tests/coursework.hpp"
#include "tests/models/small_models.hpp"
#include "tests/scratch.hpp"

using namespace heed;
using namespace heed::testing;

namespace {

Sequential perceptron(const Scope& scope) {
    Sequential model(scope);
    model.add<Linear>(3, 5).add(tanh).add<Linear>(5, 2);
    return model;
}

// As if they had been trained.
void shake_adapters(const Module& model) {
    Random random(3);
    for (const auto& [name, x] : model.parameters()) {
        if (x.requires_grad()) x.assign(0.3 * noise(x.shape(), random));
    }
}

// What training and search compute: the loss, every gradient, and the hypotheses' scores.
Tensor training_and_search(const Translator& model, const std::vector<Example>& examples) {
    const Tensor loss = model.loss(make_batch(examples), 0.1);
    GradientTable gradients;
    gradients.backward(loss);
    std::vector<Tensor> all{flatten(loss.detach())};
    for (const auto& [name, x] : model.parameters()) {
        if (x.requires_grad()) all.push_back(flatten(gradients[x]));
    }
    const auto found = beam_search(model, {examples[0].source, examples[1].source},
                                   {.beam = 2, .max_length = 3, .batch_size = 1, .threads = 2});
    all.push_back(doubles({found[0][0].score + found[0][1].score, found[1][0].score + found[1][1].score}));
    return concatenate(all);
}

// A translator's two forms, with the same weights.
struct BothForms {
    explicit BothForms(const std::string& name) : config(small_config(name)) {
        config.layers = 1;
        reference = sharp_model(config, Form::reference);
        fused = sharp_model(config, Form::fused);
        Random random(2);
        examples = random_examples(config, 2, 3, random);
        for (Example& example : examples) example.source.insert(example.source.end(), {5, 6});
    }

    ModelConfig config;
    std::unique_ptr<Translator> reference, fused;
    std::vector<Example> examples;
};

}  // namespace

TEST_CASE("fused forms honour a hook at every point, in training and in search") {
    const BothForms both(GENERATE("rnnencdec", "rnnsearch", "transformer"));
    const Tensor plain = training_and_search(*both.fused, both.examples);
    REQUIRE(hook_points(*both.fused) == hook_points(*both.reference));
    for (const std::string& point : hook_points(*both.fused)) {
        CAPTURE(both.config.model, point);
        const auto bend = [](const Tensor& x) { return sin(2 * x); };
        const Hook on_reference(*both.reference, point, bend), on_fused(*both.fused, point, bend);
        const Tensor hooked = training_and_search(*both.fused, both.examples);
        CHECK(distance(hooked, training_and_search(*both.reference, both.examples)) < 1e-5);
        CHECK(std::abs((hooked - plain).at({0})) > 1e-6);
    }
    CHECK(distance(training_and_search(*both.fused, both.examples), plain) == 0);
}

TEST_CASE("fused forms honour LoRA, and merging changes no result") {
    const BothForms both(GENERATE("rnnencdec", "rnnsearch", "transformer"));
    const auto loss = [&] { return both.fused->loss(make_batch(both.examples), 0).item(); };
    const double before = loss();
    for (Translator* model : {both.fused.get(), both.reference.get()}) add_lora(*model, {.rank = 2});
    CHECK(loss() == before);
    for (const Translator* model : {both.fused.get(), both.reference.get()}) shake_adapters(*model);
    CHECK(distance(training_and_search(*both.fused, both.examples),
                   training_and_search(*both.reference, both.examples)) < 1e-5);

    const double adapted = loss();
    merge_lora(*both.fused);
    CHECK(std::abs(adapted - before) > 0.01);
    CHECK(std::abs(loss() - adapted) < 1e-10);
    CHECK(both.fused->parameter_count() == sharp_model(both.config, Form::fused)->parameter_count());
}

TEST_CASE("a tied layer keeps its adapter when the others are merged") {
    ModelConfig config = small_config("rnnsearch");
    config.maxout = config.embedding;
    config.tie_embeddings = true;
    const auto model = sharp_model(config, Form::fused);
    add_lora(*model, {.rank = 2});
    shake_adapters(*model);
    const Batch batch = make_batch({{{4, 5}, {6, 7}}});
    const double adapted = model->loss(batch, 0).item();
    merge_lora(*model);
    CHECK(std::abs(model->loss(batch, 0).item() - adapted) < 1e-10);
    CHECK_NOTHROW(model->parameter("decoder.output.weight_lora_b"));
    CHECK_THROWS(model->parameter("decoder.initial.weight_lora_b"));
}

TEST_CASE("LoRA on two threads takes PyTorch's steps") {
    const FromPyTorch stored("lora");
    const Tensor x = stored.tensors.at("x"), y = stored.tensors.at("y");
    Sequential model = perceptron(stored.scope());
    add_lora(model, {.rank = 2});
    for (const std::string name : {"0.weight_lora_a", "2.weight_lora_a"})
        model.parameter(name).assign(stored.tensors.at(name + ".first"));

    const auto loss = [&](const Shard& shard) {
        return mean_squared_error(model(gather(x, shard.rows())), gather(y, shard.rows()));
    };
    Learner learner(
        model, {.examples = 16, .loss = loss},
        {.epochs = 5, .batch_size = 16, .rate = 0.05, .schedule = "constant", .clip = 0, .threads = 2});
    REQUIRE(learner.shards() == 2);
    while (!learner.finished()) learner.step();
    CHECK(learner.optimizer().state().size() == 2 * 4);  // for the adapters alone

    for (const NamedTensor& named : model.parameters())
        CHECK(distance(named.tensor, stored.tensors.at(named.name)) < 1e-10);
    CHECK(distance(model(x), stored.tensors.at("result")) < 1e-10);
    merge_lora(model);
    CHECK(distance(model(x), stored.tensors.at("result")) < 1e-10);
    unfreeze(model);
    CHECK_THROWS_WITH(learner.step(), mentions("unfrozen during a LoRA run"));
}

TEST_CASE("LoRA takes chosen layers, and says what it cannot take") {
    Sequential model = perceptron(Scope());
    CHECK_THROWS_WITH(add_lora(model, {.layers = {"0", "query"}}),
                      "add_lora: no Linear layer matches 'query'. The model has: 0 2");
    CHECK(model.parameters().size() == 4);
    add_lora(model, {.rank = 3, .layers = {"2"}});
    for (const NamedTensor& named : model.parameters())
        CHECK(named.tensor.requires_grad() == named.name.starts_with("2.weight_lora"));
    CHECK_THROWS_WITH(add_lora(model), mentions("'2' has an adapter of rank 3, not 8"));
    CHECK_THROWS_AS(add_lora(model, {.rank = 0}), Error);
}

TEST_CASE("a file brings its adapters, and adapters alone refuse another base") {
    const Scratch scratch;
    const Tensor x = Tensor::ones({1, 3});
    Sequential model = perceptron(Scope()), whole = perceptron(Scope({.seed = 2})),
               base = perceptron(Scope());
    CHECK_THROWS_AS(save_adapters(model, scratch.path("adapters")), Error);
    add_lora(model);
    shake_adapters(model);
    save(model, scratch.path("whole"));
    save_adapters(model, scratch.path("adapters"));

    CHECK_THROWS_WITH(load_adapters(whole, scratch.path("adapters")), mentions("another base model"));
    CHECK_THROWS_AS(load(whole, scratch.path("adapters")), Error);
    CHECK_THROWS_AS(load_adapters(base, scratch.path("whole")), Error);
    CHECK(whole.parameters().size() == 4);

    load(whole, scratch.path("whole"));
    load_adapters(base, scratch.path("adapters"));
    CHECK(distance(whole(x), model(x)) == 0);
    CHECK(distance(base(x), model(x)) == 0);
    CHECK_FALSE(base.parameter("0.weight").requires_grad());

    unfreeze(model, "2");
    CHECK_THROWS_WITH(save_adapters(model, scratch.path("adapters")), mentions("would be lost"));
}

TEST_CASE("a hook sees every training thread, and one made in a job sees only that job") {
    Sequential model = perceptron(Scope());
    Index rows = 0;
    const Hook count(model, "1", [&](const Tensor& h) {
        rows += h.size(0);
        return h;
    });
    const auto loss = [&](const Shard& shard) {
        return mean(model(Tensor::ones({std::ssize(shard.examples), 3})));
    };
    fit(model, {.examples = 640, .loss = loss}, {.training = {.epochs = 2, .threads = 4}});
    CHECK(rows == 1280);

    std::barrier both(2);
    std::array<Indices, 2> seen;
    parallel_for(2, 2, [&](Index job) {
        const Hook own(model, "0", [&](const Tensor& h) {
            seen[job].push_back(h.size(0));
            return h;
        });
        both.arrive_and_wait();
        (void)model(Tensor::ones({job + 1, 3}));
        both.arrive_and_wait();
    });
    CHECK(seen == std::array{Indices{1}, Indices{2}});
}

TEST_CASE("a hook names its points, keeps to its own model, and says what is wrong") {
    const Scope scope;
    const Sequential model = perceptron(scope / "net"), other = perceptron(Scope() / "net");
    std::string order;
    const Hook all(model, "*", [&](const Tensor& x, const std::string& point) {
        order += point + " ";
        return x;
    });
    (void)other(model(Tensor::ones({3}))[0] * Tensor::ones({3}));
    CHECK(order == "0.input 0 1 2.input 2 ");
    CHECK_FALSE(other.is_hooked());

    const auto first = [](const Tensor& x) { return x[0]; };
    CHECK_THROWS_WITH(Hook(model, "3", first),
                      "Hook: no point matches '3'. The module's points are: 1 0 0.input 2 2.input");
    const Hook wrong(model, "2", first);
    CHECK_THROWS_WITH(
        model(Tensor::ones({3})),
        "the hook on 'net.2' was given [2] float32 and returned [] float32; it must keep the shape and type");
}

TEST_CASE("a hook replaces a fused cell's state at each step") {
    const auto cell = GENERATE(make_cell<FusedGRUCell>, make_cell<FusedLSTMCell>)(Scope(), 2, 3);
    const Hook reset(*cell, "", [](const Tensor& h) { return 0 * h + 7; });
    CHECK(distance(cell->unroll(Tensor::ones({4, 1, 2}), {}).outputs, Tensor::full({4, 1, 3}, 7)) == 0);
}

TEST_CASE("layer statistics are the same for both forms, and have a row for each hook point") {
    const BothForms both("rnnsearch");
    const std::vector<LayerStatistics> rows = layer_statistics(*both.fused, both.config);
    CHECK(to_string(rows) == to_string(layer_statistics(*both.reference, both.config)));
    CHECK(std::ranges::count(rows, "decoder.attention.context", &LayerStatistics::layer) == 1);
}

TEST_CASE("fit logs a program's measures, on the weights that it validates, and no perplexity") {
    const Scratch scratch;
    Sequential model = perceptron(Scope());
    const Tensor x = eye(3), y = Tensor::ids({0, 1, 0});
    const Objective objective{.examples = 3, .loss = [&](const Shard& shard) {
                                  return cross_entropy(model(gather(x, shard.rows())),
                                                       gather(y, shard.rows()));
                              }};
    const RunFolder folder(scratch.path("run"), IfExists::resume);
    FitOptions options{
        .training = {.epochs = 30, .rate = 0.05}, .validation = objective, .average = 0.5, .folder = &folder};
    options.measures["accuracy"] = [&] { return accuracy(model(x), y); };
    options.measures["loss again"] = [&] { return mean_loss(objective); };
    options.measures["undefined"] = [] { return NAN; };
    fit(model, objective, options);

    CHECK(fit(model, objective, options).best.value_or(LogPoint()).measures.at("accuracy") == 1);  // resumed
    const LogPoint last = read_run_log(folder.path()).validation.back();
    CHECK(last.measures == std::map<std::string, double>{{"accuracy", 1}, {"loss again", last.loss}});
    CHECK_THROWS_AS(fit(model, objective, {.measures = options.measures}), Error);
    CHECK_THROWS_AS(
        fit(model, objective, {.validation = objective, .measures = {{"loss", [] { return 1; }}}}), Error);
}
