#include "models/search.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "autograd/kernels/scores.hpp"
#include "autograd/parallel.hpp"
#include "models/run/limits.hpp"
#include "models/scoring.hpp"

namespace heed {
namespace {

constexpr Index max_batch_hypotheses = 1024;  // wide beams get smaller batches, so memory stays bounded

bool may_emit(TokenId word) { return word != padding_id && word != start_id; }
Index usual_limit(const Sentence& source) { return 2 * std::ssize(source) + 10; }

// A hypothesis, as its last word and the row of the batch that held the rest one step earlier.
struct Extension {
    std::int32_t parent;
    TokenId word;
    double log_probability;
};

// The search for one sentence. Each finished hypothesis leaves room for one fewer that is alive.
struct Beam {
    Index source_length, limit;
    std::int32_t alive = 1;  // its rows in the batch, which follow those of the sentence before
    std::vector<Hypothesis> finished{};
};

// What the batch held at one step.
struct Rows {
    std::vector<Extension> hypotheses;
    Tensor attention{};  // [rows, source]
};

// The `room` likeliest ways to extend the hypotheses in rows [first, end), best first.
std::vector<Extension> best_extensions(const Tensor& scores, const Rows& rows, std::int32_t first,
                                       std::int32_t end, Index room, bool must_end) {
    std::vector<Extension> candidates;
    for (std::int32_t row = first; row < end; ++row) {
        const std::span<float> x = scores.values<float>().subspan(row * scores.size(1), scores.size(1));
        const double log_total = kernels::log_sum_exp(x);
        if (!std::isfinite(log_total)) throw Error("search: the model's scores are not finite");
        // Two more than there is room for, since padding and <s> may be among them.
        for (const TokenId word : must_end ? Sentence{end_id} : kernels::top_k(x, room + 2)) {
            const double log_probability = rows.hypotheses[row].log_probability + (x[word] - log_total);
            if (may_emit(word)) candidates.push_back({row, word, log_probability});
        }
    }
    const auto kept = candidates.begin() + std::min<Index>(room, std::ssize(candidates));
    std::partial_sort(candidates.begin(), kept, candidates.end(), [](const Extension& a, const Extension& b) {
        return std::tie(b.log_probability, a.parent, a.word) < std::tie(a.log_probability, b.parent, b.word);
    });
    return {candidates.begin(), kept};
}

// Follows the parents back from </s> to the first word.
Hypothesis trace_back(const std::vector<Rows>& history, const Extension& ending, const Beam& beam,
                      double length_penalty) {
    const Index tokens = std::ssize(history);
    Hypothesis result{.words = Sentence(tokens - 1),
                      .log_probability = ending.log_probability,
                      .score = ending.log_probability / std::pow(tokens, length_penalty)};
    if (history[0].attention.defined()) result.attention = Tensor::empty({tokens, beam.source_length + 1});
    for (Index i = tokens - 1, row = ending.parent; i >= 0; row = history[i--].hypotheses[row].parent) {
        if (i > 0) result.words[i - 1] = history[i].hypotheses[row].word;
        if (result.attention.defined()) {
            result.attention[i].assign(slice(history[i].attention[row], 0, 0, beam.source_length + 1));
        }
    }
    return result;
}

std::vector<Beam> search_batch(const Translator& model, const std::vector<Sentence>& sources,
                               const SearchOptions& options) {
    const NoGrad no_grad;
    std::vector<Beam> beams;
    for (const Sentence& source : sources) {
        beams.push_back(
            {std::ssize(source), options.max_length > 0 ? options.max_length : usual_limit(source)});
    }
    std::vector<Rows> history{{std::vector<Extension>(sources.size(), {0, start_id, 0})}};
    Sentence previous(sources.size(), start_id);
    DecoderState state = model.encode(pad(sources));

    for (Index length = 0;; ++length) {
        const Step next = model.step(Tensor::ids(previous), state);
        require_shape("search", "the shape of the model's scores", next.scores.shape(),
                      {std::ssize(previous), -1});
        if (next.scores.size(1) <= end_id) throw Error("search: the model has no score for </s>");
        const Tensor scores = next.scores.to(DType::float32);
        if (options.keep_attention && next.attention.defined())
            history.back().attention = transpose(next.attention);

        Rows survivors;
        std::int32_t first = 0;
        for (Beam& beam : beams) {
            const std::int32_t end = first + std::exchange(beam.alive, 0);
            const Index room = options.beam - std::ssize(beam.finished);
            for (const Extension& best :
                 best_extensions(scores, history.back(), first, end, room, length == beam.limit)) {
                if (best.word == end_id) {
                    beam.finished.push_back(trace_back(history, best, beam, options.length_penalty));
                } else {
                    survivors.hypotheses.push_back(best);
                    ++beam.alive;
                }
            }
            first = end;
        }
        if (survivors.hypotheses.empty()) return beams;

        std::vector<std::int32_t> parents;
        previous.clear();
        for (const Extension& survivor : survivors.hypotheses) {
            parents.push_back(survivor.parent);
            previous.push_back(survivor.word);
        }
        state = model.reorder(next.state, Tensor::ids(parents));
        history.push_back(std::move(survivors));
    }
}

}  // namespace

void validate(const SearchOptions& options) {
    detail::require_between("the beam's width", options.beam, 1, max_beam_width);
    detail::require_between("the length penalty", options.length_penalty, 0, 10);
    detail::require_between("the longest translation", options.max_length, 0, max_translation_tokens);
    detail::require_between("the batch size", options.batch_size, 1, 1'000'000);
    detail::require_between("the number of threads", options.threads, 0, max_threads);
}

std::vector<std::vector<Hypothesis>> beam_search(const Translator& model,
                                                 const std::vector<Sentence>& sources,
                                                 const SearchOptions& options) {
    validate(options);
    detail::require_evaluation_mode("search", model);
    std::vector<Index> lengths;
    for (const Sentence& source : sources) {
        detail::require_sentence("search", source, lengths.size(), max_sentence_tokens);
        lengths.push_back(std::ssize(source));
    }
    const std::vector<Indices> batches =
        sorted_batches(lengths, std::min(options.batch_size, max_batch_hypotheses / options.beam));

    std::vector<std::vector<Hypothesis>> results(sources.size());
    parallel_for(std::ssize(batches), options.threads, [&](Index number) {
        std::vector<Sentence> batch;
        for (const Index i : batches[number]) batch.push_back(sources[i]);
        std::vector<Beam> beams = search_batch(model, batch, options);
        for (std::size_t b = 0; b < beams.size(); ++b) {
            std::vector<Hypothesis>& ranked = results[batches[number][b]] = std::move(beams[b].finished);
            std::stable_sort(ranked.begin(), ranked.end(),
                             [](const Hypothesis& x, const Hypothesis& y) { return x.score > y.score; });
        }
    });
    return results;
}

Sentence greedy_search(const Translator& model, const Sentence& source) {
    detail::require_evaluation_mode("search", model);
    detail::require_sentence("search", source, 0, max_sentence_tokens);
    const NoGrad no_grad;
    Sentence words;
    DecoderState state = model.encode(pad({source}));
    while (std::ssize(words) < usual_limit(source)) {
        const Step next = model.step(Tensor::ids({words.empty() ? start_id : words.back()}), state);
        const Tensor scores = next.scores[0].clone();
        for (const TokenId never : {padding_id, start_id}) scores.set({never}, -INFINITY);
        const TokenId word = argmax(scores).values<TokenId>()[0];
        if (word == end_id) break;
        words.push_back(word);
        state = next.state;
    }
    return words;
}

}  // namespace heed
