// BLEU (Papineni et al. 2002), computed as sacreBLEU (Post 2018) computes it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heed {

inline constexpr int bleu_order = 4;  // the longest n-gram

struct BleuOptions {
    std::string tokenize{"13a"};  // or "zh", "intl", "char" or, for tokenised text, "none"
    bool lowercase{false};
};

// All that BLEU needs to know of a sentence. Those of a corpus, or of any part of it, are the sum.
struct BleuStatistics {
    std::array<std::int64_t, bleu_order> matches{};  // [n - 1]: n-grams that a reference has too
    std::array<std::int64_t, bleu_order> totals{};   // [n - 1]: n-grams in the hypothesis
    std::int64_t hypothesis_length{0};
    std::int64_t reference_length{0};

    BleuStatistics& operator+=(const BleuStatistics& other);
    bool operator==(const BleuStatistics&) const = default;
};

struct BleuScore {
    double score{0};                              // 0 to 100
    std::array<double, bleu_order> precisions{};  // per cent
    double brevity_penalty{0};
    double length_ratio{0};
    std::int64_t hypothesis_length{0};
    std::int64_t reference_length{0};
};

// One hypothesis against its one or more references.
BleuStatistics bleu_statistics(std::string_view hypothesis, const std::vector<std::string>& references,
                               const BleuOptions& options = {});
BleuScore bleu_score(const BleuStatistics& statistics);

// For a corpus, references[k][i] is the k-th reference of hypotheses[i]: one inner vector for each file.
std::vector<BleuStatistics> bleu_statistics_by_sentence(
    const std::vector<std::string>& hypotheses, const std::vector<std::vector<std::string>>& references,
    const BleuOptions& options = {});
BleuScore corpus_bleu(const std::vector<std::string>& hypotheses,
                      const std::vector<std::vector<std::string>>& references,
                      const BleuOptions& options = {});

// nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:heed-0.1.0
std::string bleu_signature(const BleuOptions& options = {}, std::int64_t reference_count = 1);

// BLEU = 52.20 75.1/58.0/46.3/36.9 (BP = 1.000 ratio = 1.004 hyp_len = 13560 ref_len = 13505)
// Given a signature, the line starts "BLEU|signature = ".
std::string to_string(const BleuScore& bleu, std::string_view signature = {});

}  // namespace heed
