// Mistakes that would give a wrong number and no sign of it.
#include "tests/catch.hpp"
#include "tests/tensors.hpp"
#include "tests/warnings.hpp"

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
    CHECK(warnings_of([&] { loss.backward(); }).empty());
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

TEST_CASE("among more scattered changes than are remembered, a possible one draws a warning") {
    const Tensor x = doubles({1}).with_grad(), buffer = Tensor::ones({20'000}, DType::float64);
    const Tensor loss = x * buffer[1];
    for (Index i = 0; i < buffer.size(); i += 2) buffer.set({i}, 5);
    CHECK_THAT(warnings_of([&] { loss.backward(); }),
               mentions("'multiply' needs a value that may have been"));
    CHECK(x.grad().item() == 1);
}

TEST_CASE("view and clone in the middle of a graph still cut it, and warn once") {
    const Tensor w = doubles({1, 2}).with_grad(), v = doubles({1}).with_grad(), h = 2 * w;
    CHECK(warnings_of([&] {
              (void)to_string(h.clone());
              (void)(h.detach().view({2, 1}) * v + h.clone().with_grad() + (w - w.clone()) + h.at({0}));
              const NoGrad no_grad;
              (void)(h.view({2, 1}) * v);
          }).empty());
    CHECK(h.clone().was_cut_from_graph());
    CHECK_THAT(warnings_of([&] { sum(h.view({2, 1}) * v).backward(); }),
               mentions("reshape") && mentions("detach()") && mentions("'multiply'"));
    CHECK(w.grad().to_vector() == std::vector<double>{0, 0});
    CHECK(warnings_of([&] { (void)(h.clone() * v); }).empty());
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
