// ./run build test-project-classifier && build/bin/test-project-classifier
#define TESTING
#include "main.cpp"
#include "tests/catch.hpp"

TEST_CASE("the classifier passes every check") {
    const auto make = [](const Scope& scope) { return Classifier(scope, /*words=*/9, /*labels=*/3); };
    const auto loss = [](const Classifier& model) {
        return cross_entropy(model(pad({{4, 5, 6}, {7}, {8, 4}})), Tensor::ids({2, 0, 1}));
    };
    const CheckReport report = check_module(make, loss);
    INFO(report);
    CHECK(report.failed().empty());
}

TEST_CASE("a longer sentence in the batch changes no score") {
    const Classifier model(Scope(), /*words=*/9, /*labels=*/3);
    const Tensor alone = model(pad({{7}}))[0], padded = model(pad({{7}, {4, 5, 6}}))[0];
    CHECK(max(abs(alone - padded)).item() < 1e-6);
}
