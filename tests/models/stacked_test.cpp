// Translators made of stacked layers.
#include "nn/stacked.hpp"

#include "models/check.hpp"
#include "models/rnnencdec.hpp"
#include "models/rnnsearch.hpp"
#include "nn/fused/gru.hpp"
#include "nn/lstm.hpp"
#include "tests/catch.hpp"

using namespace heed;

TEST_CASE("a stacked LSTM translator passes every check", "[stacked]") {
    // [translator]
    const TranslatorFactory deep_lstm = [](const Scope& scope, const ModelConfig& config) {
        const CellFactory cell = stacked(make_cell<LSTMCell>, /*layers=*/2, config.dropout);
        return std::make_unique<RNNsearch>(scope, config, RNNsearchParts{.cell = cell});
    };
    // [/translator]
    const CheckReport report = check_model(deep_lstm);
    INFO(report);
    CHECK(report.failed().empty());
}

TEST_CASE("so does RNNencdec with a stack of fused GRUs", "[stacked]") {
    const CheckReport report = check_model([](const Scope& scope, const ModelConfig& config) {
        return std::make_unique<RNNencdec>(scope, config, stacked(make_cell<FusedGRUCell>, 2));
    });
    INFO(report);
    CHECK(report.failed().empty());
}
