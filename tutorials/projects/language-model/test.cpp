// ./run build test-project-language-model && build/bin/test-project-language-model
#define TESTING
#include "main.cpp"
#include "tests/catch.hpp"

TEST_CASE("the language model passes every check") {
    const auto make = [](const Scope& scope) { return CharacterGRU(scope, /*characters=*/5); };
    const auto loss = [](const CharacterGRU& model) {
        return model.loss(reshape(Tensor::ids({0, 1, 2, 3, 4, 0, 2, 2}), {4, 2}));
    };
    const CheckReport report = check_module(make, loss);
    INFO(report);
    CHECK(report.failed().empty());
}
