#include "models/check.hpp"

#include "tests/catch.hpp"
#include "tests/models/planted_bugs.hpp"

using namespace heed;
using testing::Recurrent;
using testing::Transformer;

namespace {

using Names = std::vector<std::string>;

ModelConfig with_bug(const std::string& bug) {
    ModelConfig config = check_config();
    config.options["bug"] = bug;
    return config;
}

struct Planted {
    std::string bug, check, words;  // `words` are in the finding
};

// Each bug gives one finding, from the right check, and that finding names it.
void require_caught(const TranslatorFactory& factory, const std::vector<Planted>& bugs, std::uint64_t seed) {
    for (const auto& [bug, check, words] : bugs) {
        const CheckReport report = check_model(factory, with_bug(bug), {.seed = seed});
        INFO(bug << ", seed " << seed << "\n" << report);
        CHECK(report.failed() == Names{check});
        for (const CheckResult& result : report.results) {
            if (!result.finding) continue;
            CHECK_THAT(result.finding->seen + result.finding->cause, mentions(words));
            CHECK(result.finding->chapter.starts_with("tutorials/"));
        }
    }
}

const std::vector<Planted> recurrent_bugs{
    {"infinity times zero", "finite", "The first NaN came from 'multiply'"},
    {"norm of padding", "finite", "backward step of 'sqrt'"},
    {"softmax by hand", "overflow", "An infinity came from 'exp'"},
    {"large weights", "first-loss", "too large"},
    {"keys kept in the module", "state", "mutable"},
    {"dropout in evaluation", "dropout", "Dropout is still on"},
    {"attention without mask", "attention", "to padding"},
    {"mask after softmax", "attention", "after the softmax"},
    {"softmax over the batch", "attention", "wrong axis"},
    {"encoder without mask", "padding", "in encode()"},
    {"mean over padding", "padding", "a mean over all positions"},
    {"mean over the batch", "batch", "batch axis"},
    {"cell not reordered", "reorder", "What differs: state.hidden[1]."},
    {"coverage is time-major", "reorder", "What differs: state.carried[0]."},
    {"bias set in the constructor", "saving", "has another decoder.gru.bias"},
    {"unsaved tensor", "saving", "a random tensor"},
    {"wrong derivative", "gradients", "backward step of 'own tanh'"},
    {"grad not used", "gradients", "backward step of 'own tanh'"},
    {"overwritten gradient", "gradients", "backward step of 'own tanh'"},
    {"detached state", "gradients", "stops at input 2 of 'multiply'"},
    {"own scope", "parameters", "'weight' [16, 1], which parameters() does not list"},
    {"layer never called", "parameters", "does not depend on coverage.weight."},
    {"coverage never grows", "parameters", "The gradient of coverage.weight is zero"},
    {"attention without tanh", "parameters", "query.weight is zero"},
    {"position not advanced", "inputs", "state.position"},
    {"gate used twice", "parameters", "Rows 96 to 127"},
    {"zero weights", "parameters", "never change inner, outer."},
    {"softmax twice", "memorising", "returns probabilities"},
    {"squashed scores", "memorising", "squashed"},
};

const std::vector<Planted> transformer_bugs{
    {"no causal mask", "peeking", "causal mask"},
    {"target not shifted", "peeking", "batch.previous"},
    {"loss counts padding", "padding", "ignore_id"},
    {"mean loss", "decoding", "returns the mean"},
    {"smoothing ignored", "decoding", "label_smoothing"},
    {"positions differ in decoding", "decoding", "They part at target word 3."},
    {"history not reordered", "reorder", "What differs: state.carried[0]."},
    {"source ignored", "inputs", "every source word"},
    {"no positions", "inputs", "word order"},
};

void require_clean(const CheckReport& report) {
    INFO(report);
    CHECK(report.failed().empty());
    CHECK(report.results.size() >= check_names().size() - 2);  // all but layers, and perhaps forms
}

void require_all_clean(std::uint64_t seed) {
    INFO("seed " << seed);
    for (const char* name : {"rnnencdec", "rnnsearch"}) {
        ModelConfig config = check_config(name);
        config.tie_embeddings = seed % 2 == 0;
        for (const Form form : {Form::reference, Form::fused})
            require_clean(check_model(config, form, {.seed = seed}));
    }
    require_clean(check_model(make_model<Recurrent>, check_config(), {.seed = seed}));
    require_clean(check_model(make_model<Transformer>, check_config(), {.seed = seed}));
    require_clean(check_model(make_model<Transformer>, with_bug("float32 only"), {.seed = seed}));
}

}  // namespace

TEST_CASE("correct models pass every check", "[check]") {
    for (const int seed : {1, 2}) require_all_clean(seed);
}

TEST_CASE("each planted bug is caught and named", "[check]") {
    require_caught(make_model<Recurrent>, recurrent_bugs, 1);
    require_caught(make_model<Transformer>, transformer_bugs, 1);
}

// Too slow for every run: test-models '[many-seeds]'
TEST_CASE("correct models pass with other seeds", "[.many-seeds]") {
    for (int seed = 3; seed <= 16; ++seed) require_all_clean(seed);
}

TEST_CASE("planted bugs are caught with another seed", "[.many-seeds]") {
    require_caught(make_model<Recurrent>, recurrent_bugs, 2);
    require_caught(make_model<Transformer>, transformer_bugs, 2);
}

TEST_CASE("a model's own test", "[check]") {
    using MyModel = Transformer;
    // [own-test]
    const CheckReport report = check_model(make_model<MyModel>);
    INFO(report);
    CHECK(report.failed().empty());
    // [/own-test]
    CHECK_THAT(to_string(report), mentions("cross.key.bias"));  // a note, since its gradient is rightly zero
}

TEST_CASE("a model that fails in float64 is checked for gross faults in float32", "[check]") {
    struct Wrong : Recurrent {
        Wrong(const Scope& scope, const ModelConfig& config) : Recurrent(scope, config) {}
        Step step(const Tensor& previous, DecoderState state) const override {
            Step next = Recurrent::step(previous, std::move(state));
            next.scores = next.scores + Tensor::zeros({1});
            return next;
        }
    };
    const CheckReport report = check_model(make_model<Wrong>, with_bug("grad not used"));
    INFO(report);
    CHECK(report.failed() == Names{"gradients"});
    CHECK_THAT(to_string(report), mentions("'own"));
    CHECK_THAT(report.notes.at(0), mentions("float32"));
}

TEST_CASE("a fused form that differs from its reference is found", "[check]") {
    const auto edited = [](const Scope& scope, const ModelConfig&) {
        return make_model<Transformer>(scope, with_bug("no positions"));
    };
    register_translator("edited", edited, make_model<Transformer>);
    CHECK(check_model(check_config("edited"), Form::fused).failed() == Names{"forms"});
}

TEST_CASE("what a model throws is a finding, and the other checks wait", "[check]") {
    const auto refuses = [](const Scope&, const ModelConfig&) -> std::unique_ptr<Translator> {
        throw Error("16 does not divide into 3 heads");
    };
    const CheckReport report = check_model(refuses);
    CHECK(!report);
    CHECK(report.failed() == Names{"runs"});
    CHECK_THAT(to_string(report), mentions("3 heads"));
    CHECK(report.results.back().skipped == "waits for runs");
}

TEST_CASE("checks can be chosen, and leave the caller's random numbers alone", "[check]") {
    const ModelConfig config = with_bug("attention without mask");
    thread_random() = Random(5);
    const CheckReport only = check_model(make_model<Recurrent>, config, {.only = {"padding"}});
    CHECK(thread_random().bits() == Random(5).bits());
    CHECK(only.results.size() == 2);
    CHECK(only.failed() == Names{"padding"});
    CHECK(check_model(make_model<Recurrent>, config, {.only = {"attention"}, .skip = {"attention"}}));

    CHECK_THROWS_WITH(check_model(config, Form::reference, {.skip = {"pading"}}), mentions("padding"));
    CHECK_THROWS_WITH(check_model(check_config("absent")), mentions("no model called"));
    CHECK_THROWS_WITH(check_model(ModelConfig()), mentions("vocabulary"));
}

TEST_CASE("trained weights can fail where new ones pass", "[check]") {
    const ModelConfig config = with_bug("softmax by hand");
    Recurrent model(Scope(), config);
    CHECK_THROWS_WITH(check_weights(model, config), mentions("eval()"));
    model.eval();
    CHECK(check_weights(model, config));
    model.parameter("energy.bias").fill(100);
    CHECK(check_weights(model, config).failed() == Names{"finite"});
}

TEST_CASE("find_nan names the first operation, and lets a harmless infinity pass", "[check]") {
    // [find-nan]
    const Tensor p = Tensor::from({0.5, 0.5, 0}, {3}).with_grad("p");
    const std::optional<Finding> finding = find_nan([&] { return -sum(p * log(p)); });
    // [/find-nan]
    REQUIRE(finding);
    CHECK(finding.value_or(Finding()).seen ==
          "The loss is NaN. The first NaN came from 'multiply' (result [3]; the last parameter used was p). "
          "An infinity came from 'log' (result [3]; the last parameter used was p).");
    CHECK(!find_nan([&] { return softmax(where(p, p, -INFINITY))[0]; }));
    CHECK(sum(abs(p.grad())).item() == 0);
}
