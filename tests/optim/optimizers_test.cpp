#include <fstream>
#include <iterator>
#include <sstream>

#include "optim/adadelta.hpp"
#include "optim/adam.hpp"
#include "optim/clipping.hpp"
#include "optim/schedules.hpp"
#include "optim/sgd.hpp"
#include "optim/sharded_step.hpp"
#include "tests/catch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

using Parameters = std::vector<NamedTensor>;

// The same settings as in bench/peer/optimizer_fixture.py.
std::unique_ptr<Optimizer> make(const std::string& name, const Parameters& parameters) {
    if (name == "adam") return std::make_unique<Adam>(parameters, AdamOptions{.rate = 0.1});
    if (name == "adamw") return std::make_unique<Adam>(parameters, AdamOptions{0.1, 0.8, 0.9, 1e-3, 0.2});
    if (name == "adadelta") return std::make_unique<Adadelta>(parameters);
    return std::make_unique<SGD>(parameters,
                                 SGDOptions{.rate = 0.1, .momentum = name == "momentum" ? 0.9 : 0});
}

Tensor pytorch_path(const std::string& name) {
    std::ifstream file(HEED_SOURCE_DIR "/tests/fixtures/optimizers.txt");
    std::string line;
    while (std::getline(file, line) && !line.starts_with(name + " ")) continue;
    std::istringstream numbers(line.substr(name.size()));
    return doubles({std::istream_iterator<double>(numbers), std::istream_iterator<double>()}, {8, 4});
}

// "large" spans several blocks, only shard 1 reaches "rare", and none reaches "unused".
Parameters some_parameters() {
    Random random;
    return {{"large", Tensor::normal({3, block_size - 5}, random).with_grad()},
            {"rare", Tensor::normal({3}, random).with_grad()},
            {"unused", Tensor::normal({2}, random).with_grad()}};
}

Tensor shard_loss(const Parameters& parameters, int shard) {
    const Tensor loss = sum(tanh(parameters[0].tensor + shard));
    return shard == 1 ? loss + sum(exp(parameters[1].tensor)) : loss;
}

double take_sharded_step(Optimizer& optimizer, std::vector<GradientTable>& shards, int threads) {
    for (int i = 0; i < std::ssize(shards); ++i) shards[i].backward(shard_loss(optimizer.parameters(), i));
    return sharded_step(optimizer, shards, /*max_norm=*/50, threads);
}

double distance_between(const Parameters& a, const Parameters& b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        largest = std::max(largest, distance(a[i].tensor, b.at(i).tensor));
    return largest;
}

}  // namespace

TEST_CASE("the optimizers take PyTorch's steps") {
    const std::string name = GENERATE("sgd", "momentum", "adam", "adamw", "adadelta", "clipped");
    const DType dtype = GENERATE(DType::float64, DType::float32);
    const Tensor expected = pytorch_path(name);
    const Tensor weights = Tensor::from({1, -2, 0.5, 3}, {4}, dtype).with_grad();
    const Tensor scales = Tensor::from({1, 0.01, 3, 1e-7}, {4}, dtype);
    const auto optimizer = make(name, {{"weights", weights}});
    // When it clips, PyTorch adds 1e-6 to the norm.
    const double tolerance = dtype == DType::float32 || name == "clipped" ? 2e-6 : 1e-13;
    for (Index step = 0; step < expected.size(0); ++step) {
        optimizer->zero_grad();
        sum(scales * sin(weights + step)).backward();
        if (name == "clipped") clip_gradient_norm(optimizer->parameters(), 2);
        optimizer->step();
        CAPTURE(name, step);
        CHECK(distance(weights, expected[step]) < tolerance);
    }
}

TEST_CASE("a sharded step is a plain step on the summed loss, and the same on any number of threads") {
    const std::string name = GENERATE("momentum", "adam", "adadelta");
    const auto plain = make(name, some_parameters()), one = make(name, some_parameters()),
               many = make(name, some_parameters());
    std::vector<GradientTable> shards_of_one(3), shards_of_many(3);
    for (int step = 0; step < 3; ++step) {
        plain->zero_grad();
        for (int shard = 0; shard < 3; ++shard) shard_loss(plain->parameters(), shard).backward();
        const double norm = clip_gradient_norm(plain->parameters(), 50);
        plain->step();
        REQUIRE(norm > 50);
        CHECK(gradient_norm(plain->parameters()) == Approx(50));
        CHECK(take_sharded_step(*one, shards_of_one, 1) == Approx(norm));
        CHECK(take_sharded_step(*many, shards_of_many, 3) == Approx(norm));
    }
    CHECK(many->steps() == 3);
    CHECK(distance_between(one->parameters(), plain->parameters()) < 1e-5);
    CHECK(distance_between(one->parameters(), many->parameters()) == 0);
}

TEST_CASE("state() and steps() are all that resuming needs") {
    const std::string name = GENERATE("momentum", "adam", "adadelta");
    const auto original = make(name, some_parameters()), resumed = make(name, some_parameters());
    std::vector<GradientTable> used(2), fresh(2);
    take_sharded_step(*original, used, 1);
    for (std::size_t i = 0; i < 3; ++i)
        resumed->parameters()[i].tensor.assign(original->parameters()[i].tensor);
    const Parameters state = original->state();
    for (std::size_t i = 0; i < state.size(); ++i) resumed->state()[i].tensor.assign(state[i].tensor);
    resumed->set_steps(original->steps());
    CHECK(take_sharded_step(*original, used, 1) == take_sharded_step(*resumed, fresh, 1));
    CHECK(distance_between(original->parameters(), resumed->parameters()) == 0);
}

TEST_CASE("a gradient that is not finite changes nothing, and does not linger") {
    Adam adam(some_parameters());
    std::vector<GradientTable> shards(2);
    shards[1].backward(sum(adam.parameters()[1].tensor) * GENERATE(NAN, INFINITY));
    CHECK_FALSE(std::isfinite(take_sharded_step(adam, shards, 2)));
    CHECK(adam.steps() == 0);
    const Adam untouched(some_parameters());
    CHECK(distance_between(adam.parameters(), untouched.parameters()) == 0);
    CHECK(distance_between(adam.state(), untouched.state()) == 0);
    CHECK(std::isfinite(take_sharded_step(adam, shards, 2)));
}

TEST_CASE("decaying state reaches zero without passing through the denormals") {
    const Tensor weight = Tensor::ones({1}).with_grad();
    const auto optimizer = make(GENERATE("momentum", "adamw", "adadelta"), {{"weight", weight}});
    weight.grad().fill(1);
    int denormals = 0;
    for (int step = 0; step < 2500; ++step) {
        optimizer->step();
        optimizer->zero_grad();
        for (const NamedTensor& state : optimizer->state()) {
            denormals += std::fpclassify(state.tensor.values<float>()[0]) == FP_SUBNORMAL;
        }
    }
    CHECK(denormals == 0);
    for (const NamedTensor& state : optimizer->state()) CHECK(state.tensor.item() == 0);
}

TEST_CASE("schedules") {
    const auto follows = [](const Schedule& schedule, const std::vector<std::pair<Index, double>>& points) {
        for (const auto& point : points) CHECK(schedule(point.first) == Approx(point.second).margin(1e-12));
    };
    follows(constant_rate(2), {{0, 2}, {99, 2}});
    follows(warm_hold_decay(3, 1000), {{0, 0.1}, {29, 3}, {500, 3}, {750, 1.5}, {999, 0.006}, {1200, 0}});
    follows(warm_hold_decay(3, 1), {{0, 3}});
    follows(linear_decay(2, 10), {{0, 2}, {5, 1}, {20, 0}});
    follows(cosine_decay(2, 9), {{0, 2}, {3, 1.5}, {20, 0}});
    follows(step_decay(2, 0.5, 10), {{9, 2}, {10, 1}, {25, 0.5}});
    follows(inverse_square_root(2, 4), {{0, 0.5}, {3, 2}, {15, 1}});
    follows(with_warmup(constant_rate(2), 4), {{0, 0.5}, {3, 2}, {15, 2}});
}

TEST_CASE("a wrong option or parameter is named") {
    const Tensor w = Tensor::ones({2}).with_grad();
    CHECK_THROWS_WITH(Adam({{"w", w}}, {.rate = NAN}), mentions("the rate is nan"));
    CHECK_THROWS_WITH(Adam({{"w", w}}, {.beta2 = 1}), mentions("Adam: beta2 is 1"));
    CHECK_THROWS_WITH(Adadelta({{"w", w}}, {.epsilon = 0}), mentions("Adadelta: epsilon is 0"));
    CHECK_THROWS_WITH(SGD({{"w", w}}, {.momentum = -1}), mentions("SGD: momentum is -1"));
    CHECK_THROWS_WITH(SGD({{"w", w.detach()}}, {}), mentions("'w' must be a module's parameter"));
    CHECK_THROWS_WITH(SGD({{"w", w}, {"again", w}}, {}), mentions("'again' is listed twice"));
    CHECK_THROWS_WITH(SGD(Parameters{}), mentions("no parameters"));
    CHECK_THROWS_WITH(clip_gradient_norm({{"w", w}}, -1), mentions("the largest norm is -1"));
    CHECK_THROWS_WITH(warm_hold_decay(1, 0), mentions("total_steps is 0"));
}

TEST_CASE("a norm of one piece of a parameter is an error") {
    struct Normalised : Optimizer {
        using Optimizer::Optimizer;
        void update(const ParameterBlock& block) const override {
            block.weight.assign(block.weight / sum(block.weight));
        }
    };
    const auto step = [](Index size) { Normalised({{"w", Tensor::ones({size}).with_grad()}}, 1, {}).step(); };
    step(block_size);
    CHECK_THROWS_WITH(step(block_size + 1), mentions("needs_whole_tensors"));
}

TEST_CASE("step() leaves a frozen parameter alone, and clipping does not count it") {
    const Tensor frozen = Tensor::ones({1}).with_grad(), free = Tensor::ones({1}).with_grad();
    Adam adam({{"frozen", frozen}, {"free", free}}, {.weight_decay = 1});
    (frozen * free).backward();
    frozen.node()->is_frozen = true;
    CHECK(gradient_norm(adam.parameters()) == 1);
    adam.step();
    CHECK(frozen.item() == 1);
    CHECK(free.item() < 1);
}
