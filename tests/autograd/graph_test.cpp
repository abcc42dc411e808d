// The engine, and the tools that look into it: printing, Graphviz and the profiler.
#include "autograd/graphviz.hpp"
#include "autograd/profiler.hpp"
#include "tests/catch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

TEST_CASE("gradients add up until they are zeroed") {
    const Tensor x = Tensor::scalar(3).with_grad();
    CHECK(x.grad().item() == 0);
    (x * x).backward();
    (x * 2).backward();
    CHECK(x.grad().item() == 8);
    x.zero_grad();
    CHECK(x.grad().item() == 0);
}

TEST_CASE("the two inputs of an addition do not share a gradient") {
    const Tensor a = Tensor::scalar(1).with_grad(), b = Tensor::scalar(2).with_grad();
    (a + b).backward();
    (a * 5).backward();
    CHECK(a.grad().item() == 6);
    CHECK(b.grad().item() == 1);
}

TEST_CASE("gradients pass between float types, and not through detach or NoGrad") {
    const Tensor x = Tensor::scalar(3).with_grad();
    (x.to(DType::float64) * x.detach().to(DType::float64)).backward();
    CHECK(x.grad().dtype() == DType::float32);
    CHECK(x.grad().item() == 3);
    {
        const NoGrad outer;
        {
            const NoGrad inner;
        }
        CHECK_FALSE((x * x).requires_grad());
    }
    CHECK((x * x).requires_grad());
}

TEST_CASE("an intermediate result keeps its gradient only if asked") {
    const Tensor x = Tensor::scalar(3).with_grad(), kept = x * 2, dropped = kept + 1;
    kept.keep_grad();
    (dropped * dropped).backward();
    CHECK(kept.grad().item() == 14);
    CHECK(x.grad().item() == 28);
    CHECK_THROWS_WITH(dropped.grad(), mentions("keep_grad()"));
}

TEST_CASE("a GradientTable leaves grad() alone") {
    const Tensor x = Tensor::scalar(3).with_grad(), unused = Tensor::scalar(1).with_grad();
    GradientTable table;
    table.backward(x * x);
    table.backward(x * 2);
    CHECK(table[x].item() == 8);
    CHECK_FALSE(table[unused].defined());
    CHECK(x.grad().item() == 0);
}

TEST_CASE("a second backward through a used graph is refused, and changes nothing") {
    const Tensor x = Tensor::scalar(3).with_grad(), shared = x * x, loss = shared + 1;
    loss.backward();
    CHECK_THROWS_WITH(loss.backward(), mentions("an earlier backward() already went through this 'add'"));
    CHECK_THROWS_WITH((x + shared).backward(), mentions("'multiply'"));
    CHECK(x.grad().item() == 6);
    (x * shared.detach()).backward();
    CHECK(x.grad().item() == 15);
}

TEST_CASE("backward names what is wrong") {
    const Tensor x = Tensor::ones({2}).with_grad();
    CHECK_THROWS_WITH(x.backward(), mentions("the loss is [2]"));
    CHECK_THROWS_WITH(Tensor::scalar(1).backward(), mentions("depends on no parameter"));
    CHECK_THROWS_WITH(Tensor::ids({1}).with_grad(), mentions("int32"));
    const Tensor wrong = record("mine", Tensor::scalar(1), {x},
                                [](const Tensor&, Gradients& to) { to[0] += Tensor::ones({3}); });
    CHECK_THROWS_WITH(wrong.backward(),
                      mentions("mine: its backward step gave a [3] float32 gradient to a [2]"));
    CHECK_FALSE(NoGrad::active());
}

TEST_CASE("a chain of a million operations runs backward and is freed") {
    const Tensor x = doubles({2}).with_grad(), one = doubles({1});
    Tensor y = x * 3;
    const std::weak_ptr<detail::Node> first = y.node();
    for (int i = 0; i < 1'000'000; ++i) y = y + one;
    y.backward();
    CHECK(x.grad().item() == 3);
    CHECK(first.expired());
}

TEST_CASE("a long chain that never runs backward is freed") {
    const Tensor one = doubles({1});
    Tensor y = one.with_grad();
    const std::weak_ptr<detail::Node> first = y.node();
    for (int i = 0; i < 300'000; ++i) y = y * one;  // its closure holds its inputs too
    CHECK_FALSE(first.expired());
    y = Tensor();
    CHECK(first.expired());
}

TEST_CASE("printing") {
    CHECK(to_string(Tensor::from({1, -2.5, 0.125, 4}, {2, 2})) ==
          "[[ 1.0000, -2.5000],\n [ 0.1250,  4.0000]] float32 [2, 2]");
    CHECK(fmt::format("{}", Tensor::scalar(-0.0)) == "0 float32 []");
    CHECK(to_string(Tensor::ids({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13})) ==
          "[ 1,  2,  3, ..., 11, 12, 13] int32 [13]");
    CHECK(to_string(Tensor::ones({2, 2, 1})) == "[[[1],\n  [1]],\n\n [[1],\n  [1]]] float32 [2, 2, 1]");
    CHECK(to_string(doubles({1e-7, NAN, -INFINITY})) == "[1.0000e-07,        nan,       -inf] float64 [3]");
    CHECK(to_string(Tensor::zeros({3, 0})) == "[] float32 [3, 0]");
    CHECK(to_string(Tensor()) == "(no tensor)");
    CHECK(to_string(Tensor::zeros({1000, 1000})).size() < 250);
}

TEST_CASE("a graph is drawn with each node once, and names stay text") {
    const Tensor x = Tensor::ones({2}).with_grad("a\"b\\N\n&lt;"), loss = sum(x * x + 1);
    const std::string dot = to_graphviz(loss);
    CHECK_THAT(dot, mentions(R"(n0 [label="sum\n[]")"));
    CHECK_THAT(dot, mentions(R"(n3 [label="a\"b\\N &amp;lt;\n[2]")"));
    CHECK_THAT(dot, mentions("n3 -> n2;\n  n3 -> n2;"));
    CHECK_THAT(dot, !mentions("n4"));
    loss.backward();
    CHECK_THROWS_WITH(to_graphviz(loss), mentions("before calling it"));
    CHECK_THROWS_WITH(to_graphviz(x.detach()), mentions("in no graph"));
}

TEST_CASE("the profiler counts operations, but not those inside a backward step") {
    const Tensor x = Tensor::ones({2}).with_grad();
    Profile profile;
    {
        const Profiler profiler(profile);
        const Tensor mine = record("mine", x.detach().clone(), {x},
                                   [](const Tensor& grad, Gradients& to) { to[0] += grad * 1; });
        sum(tanh(tanh(mine))).backward();
    }
    (void)exp(x);
    CHECK(profile.size() == 3);
    CHECK(profile.at("mine").calls == 1);
    CHECK(profile.at("tanh").calls == 2);

    Profile total{{"cheap", {1, 0.001, 0}}};
    add_to(total, {{"costly", {2, 0.001, 0.005}}, {"cheap", {1, 0, 0.001}}});
    CHECK(to_string(total) ==
          "operation      calls   forward ms  backward ms   share\n"
          "costly             2          1.0          5.0   75.0%\n"
          "cheap              2          1.0          1.0   25.0%\n"
          "total              4          2.0          6.0  100.0%\n");
}
