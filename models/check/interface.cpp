// Does the model keep the promises of models/translator.hpp?
#include <cmath>

#include "models/check/checks.hpp"

namespace heed::detail {
namespace {

void exercise(const Tensor& loss) {
    if (loss.size() != 1) throw Error("loss: it returned {}; it must be one number", loss.shape());
    if (loss.requires_grad()) GradientTable().backward(loss);
}

// Throws if the model does, or gives a result of the wrong shape.
void exercise(const Translator& model, const Batch& batch, Index words) {
    const Step first = model.step(batch.previous[0], model.encode(batch.source));
    if (!first.scores.defined()) throw Error("step: it returned no scores");
    require_shape("step", "the shape of the scores, [batch, target words],", first.scores.shape(),
                  {batch.previous.size(1), words});
    decode(model, batch);
    exercise(model.loss(batch, 0.1));
}

// Of one step. `mask` is [source, batch].
Verdict judge_weights(const Tensor& attention, const Tensor& mask, Index step) {
    const auto finding = [&](const std::string& seen, const char* cause) {
        return Finding{fmt::format("At step {}, {}.", step + 1, seen), cause, chapter::attention};
    };
    if (attention.shape() != mask.shape()) {
        return finding(fmt::format("the attention is {}; it must be [source, batch], which is {}",
                                   attention.shape(), mask.shape()),
                       "An axis is extra or out of place. Average over any heads, then transpose.");
    }
    constexpr double tolerance = 1e-4;
    const Tensor weights = attention.to(DType::float64), real = where(mask, weights, 0);
    const double lowest = min(weights).item(), on_padding = largest(sum(weights - real, /*axis=*/0));
    const Tensor sums = sum(real, /*axis=*/0);
    const double worst_sum = sums.at({static_cast<Index>(argmax(abs(sums - 1)).item())});

    if (lowest < -tolerance) {
        return finding(fmt::format("an attention weight is {:.3g}", lowest),
                       "These are the energies, or their log_softmax. Weights come from masked_softmax.");
    }
    if (largest(sum(weights[0]) - 1) < tolerance && std::abs(worst_sum - 1) > tolerance) {
        return finding("the attention weights sum to 1 over the batch, and not over the source",
                       "The softmax runs along the wrong axis. The source is axis 0 of [source, batch].");
    }
    if (on_padding > tolerance) {
        return finding(fmt::format("a sentence gives {:.3g} of its attention to padding", on_padding),
                       "The softmax is not masked. An energy of 0 is not enough, since exp(0) is 1: use "
                       "masked_softmax, or weigh().");
    }
    if (std::abs(worst_sum - 1) > tolerance) {
        return finding(fmt::format("a sentence's attention weights sum to {:.4g}", worst_sum),
                       "The mask is applied after the softmax, or the weights are scaled or not normalised. "
                       "Mask the energies first, with masked_softmax.");
    }
    return {};
}

}  // namespace

Verdict check_runs(Subject& subject) {
    const ModelConfig& config = subject.config;
    const char* doing = "Making the module and taking its loss";
    const auto run = [&](const ModuleUnderCheck& made) {
        if (!subject.is_translator()) return exercise(made.loss());
        doing = "A batch of 5 sentences, with 7 source and 6 target positions,";
        exercise(translator_in(made), subject.batch, config.target_words);
        doing = "A batch of one sentence";
        exercise(translator_in(made), make_batch({subject.examples[0]}), config.target_words);
    };
    try {
        if (subject.is_translator()) doing = "Making the model";
        run(subject.fresh());
    } catch (const std::exception& error) {
        const std::string sizes = fmt::format(
            "the model does not suit these sizes: embedding {}, hidden {}, maxout {}, alignment {}, {} "
            "source and {} target words",
            config.embedding, config.hidden, config.maxout, config.alignment, config.source_words,
            config.target_words);
        return Finding{fmt::format("{} failed: {}", doing, error.what()),
                       fmt::format("Axes are mixed up, or {}. Sequences are [time, batch, feature].",
                                   subject.is_translator() ? sizes : "two sizes disagree"),
                       chapter::tensors};
    }
    try {
        run(subject.shaken(DType::float64));
    } catch (const std::exception& error) {
        subject.precision = DType::float32;
        subject.notes.push_back(fmt::format(
            "The checks ran in float32, where small faults pass, because float64 failed: {}. Give "
            "each tensor that the model makes the model's dtype().",
            error.what()));
    }
    subject.model = std::dynamic_pointer_cast<Translator>(subject.shaken(subject.precision).module);
    return {};
}

Verdict check_attention(Subject& subject) {
    const std::vector<Tensor> steps = decode(*subject.model, subject.batch).attention;
    if (!steps[0].defined()) subject.notes.emplace_back("step() returns no attention weights to check.");
    for (Index i = 0; i < std::ssize(steps); ++i) {
        if (!steps[i].defined()) continue;
        if (Verdict verdict = judge_weights(steps[i], subject.batch.source.mask, i)) return verdict;
    }
    return {};
}

// A model that is blind to one of its inputs still learns, from the others.
Verdict check_inputs(Subject& subject) {
    const Example& example = subject.examples[0];
    const auto predictions = [&](const Example& pair) {
        return decode(*subject.model, make_batch({pair})).log_probabilities;
    };
    const Tensor before = predictions(example);
    const auto same = [&](const Tensor& a, const Tensor& b) {
        return difference(a, b) < (a.dtype() == DType::float64 ? 1e-12 : 1e-5);
    };

    Example changed = example;
    for (TokenId& word : changed.source) word = subject.source_word(word);
    if (same(before, predictions(changed))) {
        return Finding{"Changing every source word changes no score.",
                       "The context never reaches the decoder, or the encoder's last state is read at the "
                       "wrong end. What is left is a language model.",
                       chapter::rnnencdec};
    }
    changed = example;
    std::swap(changed.source[2], changed.source[3]);
    if (same(before, predictions(changed))) {
        return Finding{"Swapping two words in the middle of the source changes no score.",
                       "The encoder cannot see word order. Its state is not passed from word to word or, in "
                       "a Transformer, no positions are added.",
                       chapter::recurrence};
    }
    changed = example;
    changed.target[1] = subject.target_word(changed.target[1]);
    const Tensor after = predictions(changed);
    if (same(before[2], after[2])) {
        return Finding{"Changing the previous word changes no score for the next.",
                       "step() ignores `previous`, or uses it only after it has made the scores.",
                       chapter::rnnencdec};
    }
    if (same(before[3], after[3])) {
        return Finding{"Changing the second target word changes no score for the fourth.",
                       "The decoder remembers nothing. step() returns the state that it was given, or does "
                       "not add 1 to state.position.",
                       chapter::rnnencdec};
    }
    return {};
}

}  // namespace heed::detail
