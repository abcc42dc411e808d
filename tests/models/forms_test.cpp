// The whole models' gradients, and each fused form against its reference.
#include "autograd/gradient_check.hpp"
#include "models/scoring.hpp"
#include "nn/fused/gru.hpp"
#include "nn/fused/output.hpp"
#include "tests/catch.hpp"
#include "tests/models/small_models.hpp"

using namespace heed;
using namespace heed::testing;

namespace {

void check_same_gradients(const Module& fused, const Module& reference, double tolerance) {
    REQUIRE(fused.parameters().size() == reference.parameters().size());
    for (const auto& [name, tensor] : reference.parameters()) {
        CAPTURE(name);
        const double scale = 1 + max(abs(tensor.grad())).item();
        CHECK(largest_difference(fused.parameter(name).grad(), tensor.grad()) < tolerance * scale);
    }
}

}  // namespace

TEST_CASE("whole models pass the gradient check, on random sizes") {
    const std::string name = GENERATE("rnnencdec", "rnnsearch", "transformer");
    const Form form = GENERATE(Form::reference, Form::fused);
    Random random(GENERATE(1, 2, 3));
    ModelConfig config = small_config(name);
    for (Index* size : {&config.embedding, &config.hidden, &config.maxout, &config.alignment})
        *size = 1 + random.below(5);
    config.dropout = 0.2;
    const auto model = sharp_model(config, form);
    model->train();
    const Batch batch = make_batch(random_examples(config, 3, 4, random));
    const GradientCheck check =
        check_gradients([&] { return model->loss(batch, 0.1); }, model->parameters(), {.max_elements = 12});
    CAPTURE(name, form, check);
    CHECK(check.passed);
}

TEST_CASE("a fused model has its reference's loss and gradients") {
    const std::string name = GENERATE("rnnencdec", "rnnsearch", "transformer");
    const Index longest = GENERATE(0, 1, 6);
    const Index sentences = GENERATE(1, 5);
    const bool tied = GENERATE(false, true);
    CAPTURE(name, longest, sentences, tied);
    ModelConfig config = small_config(name);
    config.tie_embeddings = tied;
    if (tied) config.maxout = config.embedding;
    Random random(7);
    const Batch batch = make_batch(random_examples(config, sentences, longest, random));

    const auto reference = sharp_model(config, Form::reference), fused = sharp_model(config, Form::fused);
    const Tensor expected = reference->loss(batch, 0.1) * 0.3, found = fused->loss(batch, 0.1) * 0.3;
    CHECK(largest_difference(found, expected) < 1e-10);
    expected.backward();
    found.backward();
    check_same_gradients(*fused, *reference, 1e-10);

    fused->zero_grad();  // the loss built from its steps is the same too
    (fused->Translator::loss(batch, 0.1) * 0.3).backward();
    check_same_gradients(*fused, *reference, 1e-10);
}

TEST_CASE("the forms agree in float32, at sizes that fill vectors and leave some over") {
    const ModelConfig config{.model = GENERATE("rnnencdec", "rnnsearch", "transformer"),
                             .source_words = 50,
                             .target_words = 333,
                             .embedding = 37,
                             .hidden = 71,
                             .maxout = 35,
                             .alignment = 19};
    Random random(3);
    const Batch batch = make_batch(random_examples(config, 51, 9, random));
    const auto reference = make_translator(config, Form::reference),
               fused = make_translator(config, Form::fused);
    const Tensor expected = reference->loss(batch, 0.1), found = fused->loss(batch, 0.1);
    CHECK(found.item() == Approx(expected.item()).epsilon(1e-5));
    expected.backward();
    found.backward();
    check_same_gradients(*fused, *reference, 1e-4);
}

TEST_CASE("the fused GRU equals the reference under any mask, in both directions") {
    const bool reverse = GENERATE(false, true), masked = GENERATE(false, true);
    Random random(GENERATE(1, 2, 3));
    const Tensor x = Tensor::normal({6, 3, 5}, random, DType::float64);
    const Tensor h = Tensor::normal({3, 7}, random, DType::float64);
    const Tensor weights = Tensor::normal({6, 3, 7}, random, DType::float64);
    const Tensor mask = masked ? Tensor::normal({6, 3}, random) > 0 : Tensor();

    const auto run = [&](const Cell& cell) {
        const Tensor inputs = x.with_grad(), initial = h.with_grad();
        const Unrolled read = cell.unroll(inputs, {.mask = mask, .initial = {initial}, .reverse = reverse});
        const Tensor next = cell.step(inputs[0], read.last)[0];
        (sum(read.outputs * weights) + sum(next * next)).backward();
        return std::vector{read.outputs.detach(), next.detach(), inputs.grad(), initial.grad()};
    };
    const GRUCell reference(Scope({.dtype = DType::float64}), 5, 7);
    const FusedGRUCell fused(Scope({.dtype = DType::float64}), 5, 7);
    const std::vector<Tensor> expected = run(reference), found = run(fused);
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK(largest_difference(found[i], expected[i]) < 1e-12);
    check_same_gradients(fused, reference, 1e-12);
}

TEST_CASE("the fused output layer equals a linear layer and cross-entropy, even for huge scores") {
    const bool bias = GENERATE(false, true);
    const double scale = GENERATE(1, 500), smoothing = GENERATE(0.0, 0.2);
    Random random(5);
    const Tensor x = Tensor::normal({4, 3}, random, DType::float64) * scale,
                 targets = Tensor::ids({0, 8, 2, 2});
    const Linear reference(Scope({.dtype = DType::float64}), 3, 9, {.bias = bias});
    const Linear fused(Scope({.dtype = DType::float64}), 3, 9, {.bias = bias});
    const Tensor expected =
        cross_entropy(reference(x), targets, {.label_smoothing = smoothing, .reduction = Reduction::sum});
    const Tensor found = fused_cross_entropy(fused, x, targets, smoothing);
    CHECK(largest_difference(found, expected) < 1e-10);
    expected.backward();
    found.backward();
    check_same_gradients(fused, reference, 1e-10);
    CHECK_THROWS_WITH(fused_cross_entropy(fused, x, Tensor::ids({0, 9, 2, 2})), mentions("id 9"));
}

TEST_CASE("the sampled loss estimates the exact one, and is exact outside training") {
    Random random(1);
    Linear output(Scope({.dtype = DType::float64}), 3, 2000);
    const Tensor x = Tensor::normal({4, 3}, random, DType::float64),
                 targets = Tensor::ids({0, 1999, 700, 700});
    const double exact = fused_cross_entropy(output, x, targets).item();
    const auto sampled = [&](int seed) {
        thread_random() = Random(seed);
        return sampled_cross_entropy(output, x, targets, 0, /*samples=*/300);
    };
    double total = 0;
    for (int seed = 0; seed < 100; ++seed) total += sampled(seed).item();
    CHECK(total / 100 == Approx(exact).epsilon(0.005));

    sampled(1).backward();
    const double rows_used = sum(abs(output.bias.grad()) > 0).item();
    CHECK((rows_used > 250 && rows_used < 350));
    CHECK(check_gradients([&] { return sampled(1); }, output.parameters(), {.max_elements = 40}));
    output.eval();
    CHECK(sampled(1).item() == exact);
}

TEST_CASE("padding changes neither the loss nor the gradients") {
    const ModelConfig config = small_config(GENERATE("rnnencdec", "rnnsearch", "transformer"));
    const Form form = GENERATE(Form::reference, Form::fused);
    const std::vector<Example> examples{{{4, 5, 6, 7, 8}, {4}}, {{9}, {5, 6, 7, 8}}, {{}, {}}};
    const auto together = sharp_model(config, form), apart = sharp_model(config, form);
    const Tensor whole = together->loss(make_batch(examples), 0.1);
    Tensor parts = Tensor::scalar(0, DType::float64);
    for (const Example& example : examples) parts = parts + apart->loss(make_batch({example}), 0.1);
    CHECK(largest_difference(whole, parts) < 1e-10);
    whole.backward();
    parts.backward();
    check_same_gradients(*together, *apart, 1e-10);
}

TEST_CASE("decoding step by step gives the teacher-forced probabilities") {
    const ModelConfig config = small_config(GENERATE("rnnencdec", "rnnsearch", "transformer"));
    const auto stepping = sharp_model(config, GENERATE(Form::reference, Form::fused));
    const auto forced = sharp_model(config, Form::fused);  // whose loss() never calls step()
    Random random(4);
    const std::vector<Example> examples = random_examples(config, 7, 6, random);
    const std::vector<Scored> scores = score(*stepping, examples, {.keep_attention = true, .batch_size = 3});
    for (std::size_t i = 0; i < examples.size(); ++i) {
        CHECK(scores[i].log_probability ==
              Approx(-forced->loss(make_batch({examples[i]}), 0).item()).epsilon(1e-10));
        REQUIRE(scores[i].attention.defined() == (config.model != "rnnencdec"));
        if (!scores[i].attention.defined()) continue;
        CHECK(scores[i].attention.shape() ==
              Shape{std::ssize(examples[i].target) + 1, std::ssize(examples[i].source) + 1});
        CHECK(max(abs(sum(scores[i].attention, 1) - 1)).item() < 1e-12);
    }
}

TEST_CASE("a NaN in any parameter reaches the fused loss") {
    const ModelConfig config = small_config("rnnsearch");
    const Batch batch = make_batch({{{4, 5, 6}, {4, 5, 6}}});
    for (const NamedTensor& named : make_translator(config)->parameters()) {
        const auto model = make_translator(config, Form::fused);
        model->parameter(named.name).fill(NAN);
        CAPTURE(named.name);
        CHECK(std::isnan(model->loss(batch, 0).item()));
    }
}

TEST_CASE("the loss of any model's scores is their cross-entropy") {
    const double scale = GENERATE(1, 500), smoothing = GENERATE(0.0, 0.2);
    Random random(5);
    const Tensor scores = Tensor::normal({2, 2, 19}, random, DType::float64) * scale;
    const Tensor targets = reshape(Tensor::ids({3, padding_id, 18, 2}), {2, 2});
    const Tensor x = scores.with_grad(), y = scores.with_grad();
    const Tensor expected = cross_entropy(x, targets, {padding_id, smoothing, Reduction::sum});
    const Tensor found = detail::summed_cross_entropy(y, targets, padding_id, smoothing);
    CHECK(largest_difference(found, expected) < 1e-10);
    (0.3 * (expected + found)).backward();
    CHECK(largest_difference(y.grad(), x.grad()) < 1e-12);

    const auto loss = [&] { return detail::summed_cross_entropy(scores, targets, padding_id, 0).item(); };
    scores.set({0, 0, 5}, -INFINITY);  // a word that the model rules out
    CHECK(loss() == Approx(cross_entropy(scores, targets, {padding_id, 0, Reduction::sum}).item()));
    scores.set({1, 0, 5}, NAN);
    CHECK(std::isnan(loss()));
    CHECK_THROWS_WITH(detail::summed_cross_entropy(scores, targets[0], padding_id, 0),
                      mentions("the shape of the targets"));
    CHECK_THROWS_WITH(detail::summed_cross_entropy(scores, targets + 1, padding_id, 0), mentions("id 19"));
}
