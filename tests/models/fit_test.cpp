// The trainer on a model that is no translator.
#include "models/fit.hpp"

#include <cmath>
#include <mutex>
#include <set>

#include "models/check_module.hpp"
#include "models/train/data_parallel.hpp"
#include "nn/dropout.hpp"
#include "nn/freeze.hpp"
#include "nn/linear.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

struct Network : Module {
    explicit Network(const Scope& scope, double dropped = 0)
        : Module(scope),
          hidden(scope / "hidden", 2, 8),
          output(scope / "output", 8, 1),
          dropout(scope, dropped) {}

    Tensor operator()(const Tensor& x) const { return output(dropout(tanh(hidden(x)))); }

    Linear hidden, output;
    Dropout dropout;
};

// To predict the product of a point's coordinates.
Objective products(const Network& model, Index count = 50, std::uint64_t seed = 1) {
    Random random(seed);
    const Tensor x = Tensor::uniform({count, 2}, -1, 1, random, model.dtype());
    const Tensor y = slice(x, 1, 0, 1) * slice(x, 1, 1, 2);
    // [objective]
    const auto loss = [&model, x, y](const Shard& shard) {
        const Tensor rows = shard.rows();
        return mean(pow(model(gather(x, rows)) - gather(y, rows), 2));
    };
    const Objective objective{
        .examples = x.size(0), .loss = loss, .fingerprint = fingerprint(x) + fingerprint(y)};
    // [/objective]
    return objective;
}

std::vector<double> numbers_in(const Module& module) {
    std::vector<double> all;
    for (const NamedTensor& named : module.parameters()) {
        for (const double value : named.tensor.to_vector()) all.push_back(value);
    }
    return all;
}

}  // namespace

TEST_CASE("any module trains, validates, and is saved with its best weights") {
    const Scratch scratch;
    const std::string path = scratch.path("run");
    Network model{Scope()};
    const Objective training = products(model, 200), held_out = products(model, 40, 2);
    // [fit]
    const RunFolder folder(path, IfExists::resume);
    const FitResult result = fit(model, training,
                                 {.training = {.epochs = 60, .batch_size = 20, .rate = 0.03},
                                  .validation = held_out,
                                  .folder = &folder,
                                  .metadata = {{"task", "products"}}});
    // [/fit]
    CHECK(result.finished);
    const double best = result.best.value_or(LogPoint{.loss = 1}).loss;
    CHECK(best < 0.005);  // predicting 0 gives 0.11
    CHECK(mean_loss(held_out, 20) == best);
    const RunLog log = read_run_log(path);
    CHECK(log.validation.size() == 60);
    for (const LogPoint& point : log.validation) CHECK(point.loss >= best);

    SavedModel saved(path);
    Network loaded(Scope({.seed = 9}));
    saved.load_into(loaded);
    CHECK(numbers_in(loaded) == numbers_in(model));
    CHECK(saved["task"] == "products");
    CHECK_THROWS_WITH(saved["size"], mentions("model.safetensors: its metadata has no size"));
    CHECK_THROWS_WITH(SavedModel(folder / checkpoint_file_name), mentions("this is a checkpoint"));
}

TEST_CASE("a run of any module resumes exactly, under every schedule") {
    const std::string schedule = GENERATE(from_range(schedule_names()));
    const DType dtype = GENERATE(DType::float32, DType::float64);
    const Scratch scratch;
    const auto sit = [&](const std::string& name, Index stop_after, double decay = 0.1,
                         std::uint64_t data = 1) {
        Network model(Scope({.dtype = dtype}), /*dropped=*/0.2);
        const RunFolder folder(scratch.path(name), IfExists::resume);
        fit(model, products(model, 50, data),
            {.training =
                 {.batch_size = 16, .schedule = schedule, .shards = 3, .weight_decay = decay, .warmup = 2},
             .validation = products(model, 9, 2),
             .average = 0.5,
             .folder = &folder,
             .stop_after = stop_after});
        return numbers_in(model);
    };
    sit("paused", 3);
    CHECK_THROWS_WITH(sit("paused", 0, 0.2), mentions("--weight-decay was 0.1 and is now 0.2"));
    CHECK_THROWS_WITH(sit("paused", 0, 0.1, 3), mentions("the training data was"));
    sit("paused", 5);
    CHECK(sit("paused", 0) == sit("whole", 0));
}

TEST_CASE("each schedule's name gives its rates") {
    const auto rates = [](TrainingOptions options) {
        options.batch_size = 25;
        options.epochs = 2;
        options.rate = 1;
        Network model{Scope()};
        Learner learner(model, products(model), options);
        std::vector<double> all;
        while (!learner.finished()) all.push_back(std::round(100 * learner.step().rate));
        return all;
    };
    using Rates = std::vector<double>;
    CHECK(rates({}) == Rates{100, 100, 100, 50});
    CHECK(rates({.schedule = "constant", .warmup = 2}) == Rates{50, 100, 100, 100});
    CHECK(rates({.schedule = "linear"}) == Rates{100, 75, 50, 25});
    CHECK(rates({.schedule = "cosine"}) == Rates{100, 85, 50, 15});
    CHECK(rates({.schedule = "step"}) == Rates{100, 100, 50, 50});
    CHECK(rates({.schedule = "step", .halve_every = 3}) == Rates{100, 100, 100, 50});
    CHECK(rates({.schedule = "inverse-square-root", .warmup = 2}) == Rates{50, 100, 82, 71});
    CHECK(rates({.own_schedule = [](Index step) { return 0.1 * step; }}) == Rates{0, 10, 20, 30});
}

TEST_CASE("shards of unequal size give the whole batch's mean, and meet every example once") {
    const auto train_on = [](int shards) {
        Network model(Scope({.dtype = DType::float64}));
        Objective objective = products(model);
        std::mutex mutex;
        std::multiset<Index> seen;
        objective.loss = [&, loss = objective.loss](const Shard& shard) {
            const std::lock_guard lock(mutex);
            seen.insert(shard.examples.begin(), shard.examples.end());
            return loss(shard);
        };
        fit(model, objective,
            {.training = {.epochs = 1, .batch_size = 7, .optimizer = "sgd", .shards = shards}});
        for (Index i = 0; i < 50; ++i) CHECK(seen.count(i) == 1);
        return numbers_in(model);
    };
    const std::vector<double> one = train_on(1), three = train_on(3);
    for (std::size_t i = 0; i < one.size(); ++i) CHECK(one[i] == Approx(three[i]).epsilon(0).margin(1e-14));
}

TEST_CASE("a wide model's threads share one gradient, and decide no bit of it") {
    constexpr Index width = 3500, examples = 32;
    Random random;
    const Tensor x = Tensor::normal({examples, width}, random);
    const auto after_two_steps = [&](int threads, int shards) {
        Linear model(Scope(), width, width, {.initializer = init::constant(0.001)});
        const auto loss = [&](const Shard& shard) { return mean(pow(model(gather(x, shard.rows())), 2)); };
        const TrainingOptions options{.batch_size = examples,
                                      .optimizer = "sgd",
                                      .rate = 0.1,
                                      .schedule = "constant",
                                      .threads = threads,
                                      .shards = shards};
        CHECK(detail::DataParallel(model, options).gradients().size() == 1);
        Learner learner(model, {.examples = examples, .loss = loss}, options);
        CHECK(learner.shards() == std::max(shards, 1));
        learner.step();
        return std::pair(learner.step().gradient_norm, fingerprint(model.weight));
    };
    const auto alone = after_two_steps(1, 0);
    CHECK(after_two_steps(3, 0) == alone);
    CHECK(after_two_steps(3, 2).first == Approx(alone.first).epsilon(1e-4));
}

TEST_CASE("weight decay shrinks matrices and not biases") {
    Network model{Scope()};
    const double weight = model.hidden.weight.at({0, 0}), bias = model.hidden.bias.at({0});
    const auto no_gradient = [&](const Shard&) { return 0 * sum(model.hidden.bias); };
    fit(model, {.examples = 1, .loss = no_gradient},
        {.training = {.epochs = 2, .rate = 0.1, .schedule = "constant", .weight_decay = 2}});
    CHECK(model.hidden.weight.at({0, 0}) == Approx(0.64 * weight));
    CHECK(model.hidden.bias.at({0}) == bias);
}

TEST_CASE("frozen parameters do not move under momentum, decay or averaging") {
    Network model{Scope()};
    const TrainingOptions options{
        .batch_size = 10, .optimizer = GENERATE("sgd", "adam", "adadelta"), .weight_decay = 0.5};
    Learner learner(model, products(model), options);
    learner.step();  // so that there is momentum
    CHECK(freeze(model, "hidden").size() == 2);
    const std::vector<double> hidden = numbers_in(model.hidden), output = numbers_in(model.output);
    learner.step();
    fit(model, products(model), {.training = options, .average = 0.7});
    CHECK(numbers_in(model.hidden) == hidden);
    CHECK(numbers_in(model.output) != output);

    unfreeze(model);
    learner.step();
    CHECK(numbers_in(model.hidden) != hidden);
    freeze(model);
    CHECK_THROWS_WITH(Learner(model, products(model)), mentions("every parameter is frozen"));
}

TEST_CASE("a prefix that names a layer freezes that layer alone") {
    const Scope scope;
    const Linear first(scope / "layer1", 1, 1), tenth(scope / "layer10", 1, 1);
    const Module both(scope);
    CHECK(freeze(both, "layer1").size() == 2);
    CHECK(tenth.weight.requires_grad());
    CHECK(freeze(both, "layer").size() == 4);
    CHECK_THROWS_WITH(freeze(both, "weight"), mentions("layer1.bias layer1.weight"));
}

TEST_CASE("a faulty objective is named") {
    Network model{Scope()};
    Objective objective = products(model);
    CHECK_THROWS_WITH(fit(model, {.loss = objective.loss}), mentions("no examples"));
    CHECK_THROWS_WITH(fit(model, {.examples = 3}), mentions("has no loss"));
    CHECK_THROWS_WITH(fit(model, objective, {.validation = {.loss = objective.loss}}),
                      mentions("validation"));
    CHECK_THROWS_WITH(fit(model, {.examples = 3, .loss = [&](const Shard&) { return model.hidden.bias; }}),
                      mentions("the objective's loss is [8]"));
    objective.batches = [](Index, Random&) { return std::vector<Indices>{{0}, {1}}; };
    CHECK_THROWS_WITH(fit(model, objective), mentions("gave 2 batches"));
}

TEST_CASE("the checker takes any module") {
    using Names = std::vector<std::string>;
    const auto make = [](const Scope& scope) { return Network(scope, /*dropped=*/0.1); };
    const auto points = [](const Network& model) {
        return Tensor::from({1, 2, -1, 0.5}, {2, 2}, model.dtype());
    };
    const auto loss = [&](const Network& model) { return mean(pow(model(points(model)), 2)); };
    const auto failures = [&](const auto& some_loss) { return check_module(make, some_loss).failed(); };

    const CheckReport report = check_module(make, loss);
    CHECK(report.results.size() == 7);
    CHECK(report.failed().empty());
    CHECK(report.notes.empty());
    CHECK(failures([&](const Network& m) { return m(points(m)); }) == Names{"runs"});
    CHECK(failures([&](const Network& m) { return log(-loss(m)); }) == Names{"finite"});
    CHECK(failures([&](const Network& m) { return loss(m) * loss(m).detach(); }) == Names{"gradients"});
    CHECK(failures([&](const Network& m) { return mean(tanh(m.hidden(points(m)))); }) == Names{"parameters"});
    CHECK(failures([&](const Network& m) { return loss(m) + thread_random().uniform(); }) ==
          Names{"dropout"});

    const auto overwriting = [&](const Scope& scope) {
        Network model = make(scope);
        model.hidden.bias.fill(1);
        return model;
    };
    CHECK(check_module(overwriting, loss).failed() == Names{"saving"});
    const auto partly_frozen = [&](const Scope& scope) {
        Network model = make(scope);
        freeze(model, "hidden");
        return model;
    };
    CHECK(check_module(partly_frozen, loss).failed().empty());
}
