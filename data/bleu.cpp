#include "data/bleu.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "autograd/error.hpp"
#include "data/metrics/bleu_text.hpp"

namespace heed {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view text, const BleuOptions& options) {
    return detail::bleu_words(options.lowercase ? detail::python_lower(text) : text, options.tokenize);
}

// The length of the reference that is nearest to `length`; the shorter one on a tie.
std::int64_t closest_length(const std::vector<Words>& references, std::int64_t length) {
    const auto distance = [&](const Words& words) {
        return std::pair{std::abs(std::ssize(words) - length), words.size()};
    };
    return std::ssize(
        *std::min_element(references.begin(), references.end(),
                          [&](const Words& a, const Words& b) { return distance(a) < distance(b); }));
}

}  // namespace

BleuStatistics& BleuStatistics::operator+=(const BleuStatistics& other) {
    for (int i = 0; i < bleu_order; ++i) {
        matches[i] += other.matches[i];
        totals[i] += other.totals[i];
    }
    hypothesis_length += other.hypothesis_length;
    reference_length += other.reference_length;
    return *this;
}

BleuStatistics bleu_statistics(std::string_view hypothesis, const std::vector<std::string>& references,
                               const BleuOptions& options) {
    if (references.empty()) throw Error("BLEU: a hypothesis needs at least one reference");
    const Words words = words_of(hypothesis, options);
    std::vector<Words> reference_words;
    reference_words.reserve(references.size());
    for (const std::string& reference : references) reference_words.push_back(words_of(reference, options));

    BleuStatistics statistics{.hypothesis_length = std::ssize(words),
                              .reference_length = closest_length(reference_words, std::ssize(words))};
    for (int n = 1; n <= bleu_order; ++n) {
        detail::NgramCounts allowed;  // the most times that any one reference has each n-gram
        for (const Words& reference : reference_words) {
            for (const auto& [ngram, count] : detail::count_ngrams(reference, n)) {
                allowed[ngram] = std::max(allowed[ngram], count);
            }
        }
        statistics.matches[n - 1] = detail::clipped_matches(detail::count_ngrams(words, n), allowed);
        statistics.totals[n - 1] = std::max<std::int64_t>(std::ssize(words) - n + 1, 0);
    }
    return statistics;
}

// BLEU = brevity penalty * (p_1 p_2 p_3 p_4)^(1/4), where p_n is the share of n-grams that match.
BleuScore bleu_score(const BleuStatistics& statistics) {
    const double length = statistics.hypothesis_length;
    const double wanted = statistics.reference_length;
    BleuScore bleu{.brevity_penalty = length >= wanted ? 1 : (length > 0 ? std::exp(1 - wanted / length) : 0),
                   .length_ratio = wanted > 0 ? length / wanted : 0,
                   .hypothesis_length = statistics.hypothesis_length,
                   .reference_length = statistics.reference_length};
    if (statistics.matches[0] == 0) return bleu;

    double product = 1;
    double stand_in = 1;  // "exp" smoothing: orders without a match get 1/2, then 1/4, then 1/8 of one
    for (int i = 0; i < bleu_order; ++i) {
        if (statistics.totals[i] == 0) return bleu;
        if (statistics.matches[i] == 0) stand_in /= 2;
        const double matches = statistics.matches[i] > 0 ? statistics.matches[i] : stand_in;
        bleu.precisions[i] = 100 * matches / statistics.totals[i];
        product *= bleu.precisions[i];
    }
    bleu.score = bleu.brevity_penalty * std::pow(product, 1.0 / bleu_order);
    return bleu;
}

std::vector<BleuStatistics> bleu_statistics_by_sentence(
    const std::vector<std::string>& hypotheses, const std::vector<std::vector<std::string>>& references,
    const BleuOptions& options) {
    const auto by_sentence = detail::references_by_sentence(references, hypotheses.size());
    std::vector<BleuStatistics> statistics(hypotheses.size());
    for (std::size_t i = 0; i < hypotheses.size(); ++i) {
        statistics[i] = bleu_statistics(hypotheses[i], by_sentence[i], options);
    }
    return statistics;
}

BleuScore corpus_bleu(const std::vector<std::string>& hypotheses,
                      const std::vector<std::vector<std::string>>& references, const BleuOptions& options) {
    BleuStatistics sum;
    for (const BleuStatistics& sentence : bleu_statistics_by_sentence(hypotheses, references, options))
        sum += sentence;
    return bleu_score(sum);
}

std::string bleu_signature(const BleuOptions& options, std::int64_t reference_count) {
    return fmt::format("nrefs:{}|case:{}|eff:no|tok:{}|smooth:exp|version:heed-{}", reference_count,
                       options.lowercase ? "lc" : "mixed", options.tokenize, HEED_VERSION);
}

std::string to_string(const BleuScore& bleu, std::string_view signature) {
    return fmt::format("BLEU{}{} = {:.2f} {:.1f} (BP = {:.3f} ratio = {:.3f} hyp_len = {} ref_len = {})",
                       signature.empty() ? "" : "|", signature, bleu.score, fmt::join(bleu.precisions, "/"),
                       bleu.brevity_penalty, bleu.length_ratio, bleu.hypothesis_length,
                       bleu.reference_length);
}

}  // namespace heed
