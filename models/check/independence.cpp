// A sentence's scores must depend on that sentence alone: not on earlier calls, chance, padding or
// neighbours.
#include "models/check/checks.hpp"

namespace heed::detail {
namespace {

// [time, batch], with three more positions of padding. Both padding's id and its mask are 0.
Tensor lengthened(const Tensor& x) {
    static_assert(padding_id == 0);
    return concatenate({x, Tensor::zeros({3, x.size(1)}, DType::int32)}, /*axis=*/0);
}

Padded lengthened(const Padded& side) { return {lengthened(side.ids), lengthened(side.mask)}; }

// Whether encode() gave the real words the same annotations with and without padding after them.
bool annotations_agree(const Subject& subject, const Padded& plain, const Padded& padded) {
    const Tensor before = subject.model->encode(plain).memory.annotations;
    const Tensor after = subject.model->encode(padded).memory.annotations;
    if (!before.defined() || after.size(0) != padded.ids.size(0)) return true;
    return subject.agree(before, slice(after, 0, 0, before.size(0)));
}

Verdict check_repeats(const Subject& subject, const char* what, const std::function<Tensor()>& compute) {
    if (subject.agree(compute(), compute())) return {};
    return Finding{fmt::format("In evaluation mode, {} gives other results with other random numbers.", what),
                   "Dropout is still on. Ask is_training() before drawing a mask, and make each Dropout in "
                   "the model's scope, since eval() does not reach a Scope() of its own.",
                   chapter::rnnencdec};
}

}  // namespace

// Every run here finds thread_random() in the same state, so that dropout is left to the next check.
Verdict check_state(Subject& subject) {
    const Translator& model = *subject.model;
    const Batch others = make_batch({subject.examples.rbegin(), subject.examples.rend()});
    const auto run = [&](const std::function<void()>& interruption) {
        thread_random() = Random(subject.seed);
        return decode(model, subject.batch, 0, interruption).log_probabilities;
    };
    const auto another_translation = [&] {
        const Random saved = thread_random();
        (void)model.step(others.previous[0], model.encode(others.source));
        thread_random() = saved;
    };

    const Tensor first = run(nullptr);
    if (const Tensor again = run(nullptr); !subject.agree(first, again)) {
        return Finding{fmt::format("The same batch, decoded twice, gives log-probabilities {:.3g} apart.",
                                   difference(first, again)),
                       "The model changes one of its members or parameters as it runs, reads a "
                       "Tensor::empty that it never filled, or has random numbers of its own in place of "
                       "thread_random().",
                       chapter::rnnsearch};
    }
    if (const Tensor interrupted = run(another_translation); !subject.agree(first, interrupted)) {
        return Finding{fmt::format("Starting on another batch between two steps changes a log-probability "
                                   "by {:.3g}.",
                                   difference(first, interrupted)),
                       "The model keeps something about the batch in a mutable or static variable, which "
                       "threads will overwrite and beam search cannot reorder. Keep it in the DecoderState.",
                       chapter::rnnsearch};
    }
    return {};
}

Verdict check_dropout(Subject& subject) {
    if (!subject.is_translator())
        return check_repeats(subject, "the loss", subject.shaken(subject.precision).loss);
    const auto stepwise = [&] { return decode(*subject.model, subject.batch).log_probabilities; };
    if (Verdict verdict = check_repeats(subject, "step()", stepwise)) return verdict;
    return check_repeats(subject, "loss()", [&] { return subject.model->loss(subject.batch, 0); });
}

Verdict check_padding(Subject& subject) {
    const Translator& model = *subject.model;
    const Batch plain = make_batch({subject.examples[1]});
    Batch long_source = plain, long_target = plain;
    long_source.source = lengthened(plain.source);
    long_target.target = lengthened(plain.target);
    long_target.previous = lengthened(plain.previous);
    long_target.previous.set({plain.previous.size(0), 0}, end_id);

    const Tensor before = decode(model, plain).log_probabilities;
    if (const Tensor after = decode(model, long_source).log_probabilities; !subject.agree(before, after)) {
        const std::string seen =
            fmt::format("Padding the source changes a log-probability by {:.3g}.", difference(before, after));
        if (!annotations_agree(subject, plain.source, long_source.source)) {
            return Finding{seen + " The annotations of the real words differ already, in encode().",
                           "The encoder is not given source.mask. A backward cell then reads the padding "
                           "first, and self-attention looks at it.",
                           chapter::rnnsearch};
        }
        return Finding{seen,
                       "A summary of the source takes in the padding: a last state without the mask, a mean "
                       "over all positions, or an attention that is not masked.",
                       chapter::recurrence};
    }

    const Tensor loss = model.loss(plain, 0);
    const auto changes = [&](const char* side, const Tensor& padded) {
        return fmt::format("Padding the {} changes loss() from {:.6g} to {:.6g}.", side, loss.item(),
                           padded.item());
    };
    if (const Tensor padded = model.loss(long_source, 0); !subject.agree(loss, padded)) {
        return Finding{changes("source", padded), "loss() leaves out a source mask that step() has.",
                       chapter::rnnsearch};
    }
    if (const Tensor padded = model.loss(long_target, 0); !subject.agree(loss, padded)) {
        return Finding{changes("target", padded),
                       "The loss counts padding as words to predict. Give cross_entropy "
                       "{.ignore_id = padding_id}.",
                       chapter::text};
    }
    return {};
}

Verdict check_batch(Subject& subject) {
    const Tensor together = decode(*subject.model, subject.batch).log_probabilities;
    for (Index b = 0; b < std::ssize(subject.examples); ++b) {
        const Tensor alone = decode(*subject.model, make_batch({subject.examples[b]})).log_probabilities;
        const Tensor among = slice(slice(together, 0, 0, alone.size(0)), /*axis=*/1, b, b + 1);
        if (subject.agree(alone, among)) continue;
        return Finding{
            fmt::format("Sentence {} has log-probabilities up to {:.3g} apart, alone and among four "
                        "others.",
                        b + 1, difference(alone, among)),
            "Sentences mix. A sum, mean or softmax runs over the batch axis, a reshape stands "
            "where a transpose should, or one sentence's mask or length serves for all.",
            chapter::tensors};
    }
    return {};
}

}  // namespace heed::detail
