// The examples of autograd/README.md.
#include "autograd/gradient_check.hpp"
#include "autograd/graphviz.hpp"
#include "autograd/profiler.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

// [own]
// y = x sigmoid(x), so dy/dx = s + y (1 - s) with s = sigmoid(x).
Tensor swish(const Tensor& x) {
    const Tensor s = sigmoid(x.detach());  // detached: these steps stay out of the graph
    const Tensor y = x.detach() * s;
    return record("swish", y, {x}, [s, y](const Tensor& grad, Gradients& to) {
        to[0] += grad * (s + y * (1 - s));  // one entry of `to` for each input
    });
}
// [/own]

}  // namespace

TEST_CASE("example: tensors and gradients") {
    // [first]
    const Tensor x = Tensor::from({1, 2, 3, 4}, {2, 2});
    const Tensor w = Tensor::from({0.5, -1}, {2}).with_grad("w");
    const Tensor loss = mean(pow(matmul(x, w), 2));
    loss.backward();
    const std::string text = to_string(w.grad());  // "[ -9, -13] float32 [2]"
    // [/first]
    CHECK(text == "[ -9, -13] float32 [2]");
}

TEST_CASE("example: an operation of your own, checked, drawn and timed") {
    // [check]
    Random random(7);
    const Tensor x = Tensor::normal({3, 4}, random);
    const GradientCheck check =
        check_gradients([](const std::vector<Tensor>& in) { return swish(in[0]); }, {x});
    if (!check) fmt::print("{}\n", to_string(check));
    // [/check]
    CHECK(check);

    const Scratch scratch;
    const std::string path = scratch.path("graph.dot");
    // [tools]
    Profile profile;
    const Profiler profiler(profile);  // times this thread's operations while it exists
    const Tensor loss = sum(swish(x.with_grad("x")));
    std::ofstream(path) << to_graphviz(loss);  // before backward(), which frees the graph
    loss.backward();
    const std::string table = to_string(profile);
    // [/tools]
    CHECK_THAT(table, mentions("swish"));
    CHECK_THAT(contents_of(path), mentions("swish"));
}
