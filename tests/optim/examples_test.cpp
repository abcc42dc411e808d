// The examples of optim/README.md.
#include "autograd/parallel.hpp"
#include "optim/adam.hpp"
#include "optim/clipping.hpp"
#include "optim/schedules.hpp"
#include "optim/sharded_step.hpp"
#include "tests/catch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

// [own]
struct RMSProp : Optimizer {
    RMSProp(std::vector<NamedTensor> parameters, double rate)
        : Optimizer(std::move(parameters), rate, {"mean_square"}) {}

    void update(const ParameterBlock& block) const override {
        const Tensor &w = block.weight, &g = block.gradient, &v = block.state[0];
        v.assign(0.9 * v + 0.1 * g * g);
        w.assign(w - rate() * g / (sqrt(v) + 1e-8));
    }
};
// [/own]

// [whole]
// The layer-wise rule of LARS and LAMB: each parameter moves by the same share of its own length.
struct Layerwise : Optimizer {
    Layerwise(std::vector<NamedTensor> parameters, double rate)
        : Optimizer(std::move(parameters), rate, {}) {}

    bool needs_whole_tensors() const override { return true; }

    void update(const ParameterBlock& block) const override {
        const Tensor &w = block.weight, &g = block.gradient;
        const double trust = block.name().ends_with("bias") ? 1 : sqrt(sum(w * w) / sum(g * g)).item();
        w.assign(w - rate() * trust * g);
    }
};
// [/whole]

}  // namespace

TEST_CASE("example: fitting a line") {
    const Tensor x = Tensor::from({1, 0, 1, 1, 1, 2, 1, 3}, {4, 2}), y = Tensor::from({1, 3, 5, 7}, {4});
    const Tensor w = Tensor::zeros({2}).with_grad();

    SECTION("on one thread") {
        // [loop]
        Adam adam({{"w", w}}, {.rate = 0.1});  // or model.parameters()
        const Schedule schedule = warm_hold_decay(0.1, /*total_steps=*/300);
        for (Index step = 0; step < 300; ++step) {
            adam.zero_grad();
            mean(pow(matmul(x, w) - y, 2)).backward();
            clip_gradient_norm(adam.parameters(), 1);
            adam.set_rate(schedule(step));
            adam.step();
        }
        // [/loop]
    }
    SECTION("on two threads, with an optimizer of your own") {
        RMSProp optimizer({{"w", w}}, 0.01);
        // [sharded]
        const std::vector<Tensor> xs = chunk(x, 2, /*axis=*/0), ys = chunk(y, 2, /*axis=*/0);
        std::vector<GradientTable> shards(2);
        for (Index step = 0; step < 400; ++step) {
            parallel_for(2, /*threads=*/2, [&](Index i) {
                shards[i].backward(sum(pow(matmul(xs[i], w) - ys[i], 2)) /
                                   y.size());  // the whole batch's size
            });
            sharded_step(optimizer, shards, /*max_norm=*/1, /*threads=*/2);
        }
        // [/sharded]
    }
    CHECK(distance(w, doubles({1, 2})) < 0.02);
}

TEST_CASE("example: an optimizer that takes norms gets whole tensors, by name") {
    const Tensor weight = Tensor::ones({3, block_size}).with_grad(), bias = Tensor::ones({2}).with_grad();
    Layerwise optimizer({{"layer.weight", weight}, {"layer.bias", bias}}, 0.1);
    const Tensor loss = 5 * sum(weight[0]) + 5 * sum(bias);  // two of the three pieces get no gradient
    SECTION("step") {
        loss.backward();
        optimizer.step();
    }
    SECTION("sharded_step") {
        std::vector<GradientTable> shards(2);
        shards[1].backward(loss);
        sharded_step(optimizer, shards, /*max_norm=*/0, /*threads=*/2);
    }
    CHECK(weight.at({0, 0}) == Approx(1 - 0.1 * std::sqrt(3)));
    CHECK(weight.at({2, 0}) == 1);
    CHECK(bias.at({0}) == Approx(0.5));
    CHECK(optimizer.block(0, block_size, Tensor::ones({4})).parameter_shape() == weight.shape());
}
