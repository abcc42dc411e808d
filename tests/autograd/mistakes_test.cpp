// Mistakes that would give a wrong number and no sign of it.
#include "tests/catch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

TEST_CASE("backward names the operation whose value was changed in place") {
    const Tensor d = doubles({2, 3}).with_grad(), g = doubles({1, 1}).with_grad();
    const Tensor loss = sum(d * g);
    SECTION("assign") { d.assign(doubles({5, 5})); }
    SECTION("fill") { d.detach().fill(0); }
    SECTION("set") { d.set({1}, 7); }
    SECTION("through a view") { slice(d, 0, 0, 1).fill(7); }
    CHECK_THROWS_WITH(loss.backward(), mentions("'multiply' needs a value that was changed in place"));
}

TEST_CASE("results, ids and the captures of one's own operation are held too") {
    const Tensor x = doubles({1, 2}).with_grad(), y = tanh(x), ids = Tensor::ids({0}),
                 factor = doubles({3, 3});
    const Tensor squashed = sum(y), chosen = sum(gather(x, ids));
    const Tensor own = sum(record("scale", x.detach() * factor, {x},
                                  [factor](const Tensor& grad, Gradients& to) { to[0] += grad * factor; }));
    for (const Tensor& held : {y, ids, factor}) held.fill(1);
    CHECK_THROWS_WITH(squashed.backward(), mentions("'tanh'"));
    CHECK_THROWS_WITH(chosen.backward(), mentions("'gather'"));
    CHECK_THROWS_WITH(own.backward(), mentions("'scale'"));
}

TEST_CASE("a change that no derivative depends on is no error") {
    const Tensor w = doubles({1, 2}, {1, 2}).with_grad(), rows = doubles({1, 2, 0, 0}, {2, 2});
    sum(w).backward();
    const Tensor loss = sum(w + 1) + sum(3 * w) + sum(matmul(doubles({2}, {1, 1}), w)) + sum(w * rows[0]);
    w.zero_grad();
    w.fill(9);        // each derivative needs only the other factor
    rows[1].fill(9);  // not the row that the graph holds
    loss.backward();
    CHECK(w.grad().to_vector() == std::vector<double>{7, 8});
}

TEST_CASE("a backward step may change its own scratch tensor") {
    const Tensor x = doubles({1}).with_grad(), scratch = doubles({0});
    const Tensor y = record("own", x.detach(), {x}, [scratch](const Tensor& grad, Gradients& to) {
        scratch.assign(2 * grad);
        to[0] += scratch;
    });
    y.backward();
    CHECK(x.grad().item() == 2);
}

TEST_CASE("among more scattered changes than are remembered, a possible one is an error") {
    const Tensor x = doubles({1}).with_grad(), buffer = Tensor::ones({20'000}, DType::float64);
    const Tensor loss = x * buffer[1];
    for (Index i = 0; i < buffer.size(); i += 2) buffer.set({i}, 5);
    CHECK_THROWS_WITH(loss.backward(), mentions("'multiply' needs a value that may have been"));
}

TEST_CASE("view and clone stay in the graph, and only detach leaves it") {
    const auto gradient = [](const std::function<Tensor(const Tensor&)>& f) {
        const Tensor w = doubles({1, 2}).with_grad();
        sum(f(2 * w)).backward();
        return w.grad().to_vector();
    };
    CHECK(gradient([](const Tensor& h) { return h + h.clone(); }) == std::vector<double>{4, 4});
    CHECK(gradient([](const Tensor& h) { return 3 * h.view({2, 1}); }) == std::vector<double>{6, 6});
    CHECK(gradient([](const Tensor& h) { return h.view({1}, 1); }) == std::vector<double>{0, 2});
    CHECK(gradient([](const Tensor& h) { return h + h.detach().clone(); }) == std::vector<double>{2, 2});
}

TEST_CASE("no gradient passes through a result that was overwritten") {
    const Tensor w = doubles({1, 2}).with_grad(), y = (2 * w).clone();
    SECTION("fill") { y.fill(0); }
    SECTION("set") { y.set({1}, 0); }
    SECTION("through views") { reshape(y, {2, 1})[1].fill(0); }
    CHECK_THROWS_WITH(sum(y).backward(), mentions("the result of 'clone' was changed in place"));
}

TEST_CASE("a copy that looks like a view refuses to be changed, and the ways that it names work") {
    const Tensor W = Tensor::ones({2, 4}).with_grad();
    for (const Tensor& copy : {slice(W, 1, 0, 2), transpose(W), transpose(W)[0], gather(W, Tensor::ids({0})),
                               broadcast_to(W, {3, 2, 4}), pick(W, Tensor::ids({0, 1}))}) {
        CHECK_THROWS_WITH(copy.fill(0), mentions("it is a copy") && mentions("W.assign(W * mask)"));
        CHECK_THROWS_WITH(copy.assign(2 * copy), mentions("it is a copy"));
        copy.clone().fill(0);
    }
    CHECK(sum(W).item() == 8);
    slice(W[0], 0, 0, 2).fill(0);
    W.assign(W * Tensor::from({1, 1, 1, 0}, {4}));
    CHECK(W.to_vector() == std::vector<double>{0, 0, 1, 0, 1, 1, 1, 0});
    transpose(W).detach().with_grad().fill(3);  // a leaf is its own original
}

template <typename Axis>
constexpr int takes_as_axis =
    int(requires(Tensor x, Axis a) { max(x, a); }) + int(requires(Tensor x, Axis a) { min(x, a); }) +
    int(requires(Tensor x, Axis a) { sum(x, a); }) + int(requires(Tensor x, Axis a) { softmax(x, a); });

TEST_CASE("assigning to a temporary, and a fraction for an axis, do not compile") {
    CHECK(std::is_assignable_v<Tensor&, Tensor>);
    CHECK_FALSE(std::is_assignable_v<Tensor, Tensor>);
    CHECK_FALSE(std::is_assignable_v<Tensor, const Tensor&>);
    CHECK(takes_as_axis<int> == 4);
    CHECK(takes_as_axis<Index> == 4);
    CHECK(takes_as_axis<double> == 0);
    CHECK(takes_as_axis<float> == 0);
}

TEST_CASE("a mask that is meant to be added to the scores is refused") {
    const Tensor scores = doubles({1, 2});
    for (const double hidden : {-std::numeric_limits<double>::infinity(), -1e9}) {
        const Tensor added = doubles({0, hidden});
        CHECK_THROWS_WITH(masked_softmax(scores, added), mentions("1 where a position is used"));
        CHECK(masked_softmax(scores, equal(added, 0)).to_vector() == std::vector<double>{1, 0});
    }
}

TEST_CASE("every long float32 sum is accurate") {
    const Index n = GENERATE(1000, 1'000'000);
    const auto is_tenth = [](const Tensor& x) { return std::abs(x.to_vector()[0] - 0.1) < 3e-6; };
    CHECK(is_tenth(mean(Tensor::full({n, 2}, 0.1), 0)));
    CHECK(is_tenth(mean(Tensor::full({2, n}, 0.1), 1)));
    CHECK(is_tenth(mean(Tensor::full({2, n, 2}, 0.1), 1)));
    CHECK(is_tenth(matmul(Tensor::ones({2, n}), Tensor::full({n, 2}, 0.1)) / n));

    const Tensor broadcast = Tensor::ones({2}).with_grad(), table = Tensor::ones({1, 2}).with_grad();
    sum(0.1 * (Tensor::zeros({n, 2}) + broadcast + gather(table, Tensor::zeros({n}, DType::int32))))
        .backward();
    CHECK(is_tenth(broadcast.grad() / n));
    CHECK(is_tenth(table.grad() / n));
}
