// ./run build test-project-gpt && build/bin/test-project-gpt
#define TESTING
#include "main.cpp"
#include "tests/catch.hpp"

TEST_CASE("a small GPT passes every check") {
    const LanguageModelConfig config{
        .tokens = 5, .layers = 2, .blocks = {.width = 8, .heads = 2, .feed_forward = 6, .rotary = true}};
    const CheckReport report =
        check_module([&](const Scope& scope) { return LanguageModel(scope, config); },
                     [](const LanguageModel& model) {
                         return model.loss(reshape(Tensor::ids({4, 1, 2, 3, 0, 0, 2, 1}), {4, 2}));
                     });
    INFO(report);
    CHECK(report.failed().empty());
}
