#include "data/statistics.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace heed {
namespace {

template <typename Item>
std::int64_t count_repeats(std::vector<Item> items) {
    std::sort(items.begin(), items.end());
    return items.end() - std::unique(items.begin(), items.end());
}

// Gathers one language's sentences, then sums them up.
class Tally {
public:
    // Returns the sentence's length.
    std::int64_t add(std::string_view sentence, const Tokenize& tokenize) {
        const std::vector<std::string> tokens = tokenize(sentence);
        for (const std::string& token : tokens) ++word_counts_[token];
        sentences_.push_back(sentence);
        lengths_.push_back(std::ssize(tokens));
        return lengths_.back();
    }

    SideStatistics summary() {
        SideStatistics side;
        if (lengths_.empty()) return side;
        describe_lengths(side);
        describe_words(side);
        side.repeats = count_repeats(sentences_);
        return side;
    }

private:
    void describe_lengths(SideStatistics& side) {
        std::sort(lengths_.begin(), lengths_.end());
        const auto percentile = [&](std::size_t p) { return lengths_[(lengths_.size() * p + 99) / 100 - 1]; };
        side.tokens = std::accumulate(lengths_.begin(), lengths_.end(), std::int64_t{0});
        side.mean = static_cast<double>(side.tokens) / lengths_.size();
        side.shortest = lengths_.front();
        side.median = percentile(50);
        side.percentile_95 = percentile(95);
        side.longest = lengths_.back();
    }

    void describe_words(SideStatistics& side) const {
        std::vector<std::int64_t> counts;
        counts.reserve(word_counts_.size());
        for (const auto& [word, count] : word_counts_) counts.push_back(count);
        std::sort(counts.rbegin(), counts.rend());
        side.words = std::ssize(counts);
        side.words_seen_once = std::count(counts.begin(), counts.end(), 1);
        for (const std::int64_t size : {1'000, 2'000, 5'000, 10'000, 30'000}) {
            if (size >= side.words) break;
            const double covered = std::accumulate(counts.begin(), counts.begin() + size, 0.0);
            side.coverage.push_back({.words = size, .share = covered / side.tokens});
        }
    }

    std::unordered_map<std::string, std::int64_t> word_counts_;
    std::vector<std::string_view> sentences_;
    std::vector<std::int64_t> lengths_;
};

}  // namespace

CorpusStatistics corpus_statistics(const std::vector<SentencePair>& pairs, const Tokenize& tokenize,
                                   std::int64_t max_length) {
    CorpusStatistics statistics{.pairs = std::ssize(pairs)};
    Tally sources, targets;
    std::vector<std::pair<std::string_view, std::string_view>> views;
    views.reserve(pairs.size());
    for (const SentencePair& pair : pairs) {
        const std::int64_t source_length = sources.add(pair.source, tokenize);
        const std::int64_t target_length = targets.add(pair.target, tokenize);
        statistics.too_long += std::max(source_length, target_length) > max_length;
        statistics.untranslated += pair.source == pair.target;
        views.emplace_back(pair.source, pair.target);
    }
    statistics.repeated_pairs = count_repeats(std::move(views));
    statistics.source = sources.summary();
    statistics.target = targets.summary();
    return statistics;
}

}  // namespace heed
