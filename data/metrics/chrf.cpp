#include "data/chrf.hpp"

#include <algorithm>

#include "autograd/error.hpp"
#include "data/metrics/bleu_text.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

using Characters = std::vector<std::string>;

Characters characters_of(std::string_view text, const ChrfOptions& options) {
    const std::string line = options.lowercase ? detail::python_lower(text) : std::string(text);
    Characters characters;
    for (std::size_t i = 0; i < line.size();) {
        const char32_t character = next_code_point(line, i);
        if (!is_space(character)) append_code_point(characters.emplace_back(), character);
    }
    return characters;
}

ChrfStatistics compare(const Characters& hypothesis, const Characters& reference) {
    ChrfStatistics statistics;
    // As in sacreBLEU, an order that is too long for the reference counts for nothing.
    for (int n = 1; n <= chrf_order && n <= std::ssize(reference); ++n) {
        statistics.hypothesis[n - 1] = std::max<std::int64_t>(std::ssize(hypothesis) - n + 1, 0);
        statistics.reference[n - 1] = std::ssize(reference) - n + 1;
        statistics.matches[n - 1] =
            detail::clipped_matches(detail::count_ngrams(hypothesis, n), detail::count_ngrams(reference, n));
    }
    return statistics;
}

}  // namespace

ChrfStatistics& ChrfStatistics::operator+=(const ChrfStatistics& other) {
    for (int i = 0; i < chrf_order; ++i) {
        hypothesis[i] += other.hypothesis[i];
        reference[i] += other.reference[i];
        matches[i] += other.matches[i];
    }
    return *this;
}

ChrfStatistics chrf_statistics(std::string_view hypothesis, const std::vector<std::string>& references,
                               const ChrfOptions& options) {
    if (references.empty()) throw Error("chrF: a hypothesis needs at least one reference");
    const Characters characters = characters_of(hypothesis, options);
    ChrfStatistics best = compare(characters, characters_of(references[0], options));
    for (std::size_t k = 1; k < references.size(); ++k) {
        const ChrfStatistics other = compare(characters, characters_of(references[k], options));
        if (chrf_score(other) > chrf_score(best)) best = other;
    }
    return best;
}

// F = (1 + β²) P R / (β² P + R) with β = 2, where precision P and recall R are means over the orders.
double chrf_score(const ChrfStatistics& statistics) {
    double precision = 0;
    double recall = 0;
    int orders = 0;
    for (int i = 0; i < chrf_order; ++i) {
        if (statistics.hypothesis[i] == 0 || statistics.reference[i] == 0) continue;
        precision += static_cast<double>(statistics.matches[i]) / statistics.hypothesis[i];
        recall += static_cast<double>(statistics.matches[i]) / statistics.reference[i];
        ++orders;
    }
    if (precision + recall == 0) return 0;
    precision /= orders;
    recall /= orders;
    constexpr double beta_squared = 4;
    return 100 * ((1 + beta_squared) * precision * recall / (beta_squared * precision + recall));
}

double corpus_chrf(const std::vector<std::string>& hypotheses,
                   const std::vector<std::vector<std::string>>& references, const ChrfOptions& options) {
    const auto by_sentence = detail::references_by_sentence(references, hypotheses.size());
    ChrfStatistics sum;
    for (std::size_t i = 0; i < hypotheses.size(); ++i)
        sum += chrf_statistics(hypotheses[i], by_sentence[i], options);
    return chrf_score(sum);
}

std::string chrf_signature(const ChrfOptions& options, std::int64_t reference_count) {
    return fmt::format("nrefs:{}|case:{}|eff:yes|nc:{}|nw:0|space:no|version:heed-{}", reference_count,
                       options.lowercase ? "lc" : "mixed", chrf_order, HEED_VERSION);
}

}  // namespace heed
