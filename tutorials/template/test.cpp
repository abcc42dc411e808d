// ./run build test-my-template && build/bin/test-my-template
#define TESTING
#include "main.cpp"
#include "tests/catch.hpp"

TEST_CASE("the model passes every check") {
    const CheckReport report = check_model(make_model<MyModel>);
    INFO(report);
    CHECK(report.failed().empty());
}

TEST_CASE("equal annotations share the attention equally, and padding gets none") {
    const MyAttention attention(Scope(), {.state = 2, .annotation = 4, .alignment = 3});
    const Tensor annotations = Tensor::ones({3, 1, 4});  // [source, batch, features]
    const Tensor mask = Tensor::from({1, 1, 0}, {3, 1}, DType::int32);
    const Tensor weights = attention(Tensor::ones({1, 2}), annotations, mask).weights;
    CHECK(weights.at({0, 0}) == Approx(0.5));
    CHECK(weights.at({1, 0}) == Approx(0.5));
    CHECK(weights.at({2, 0}) == 0);
}
