// Learns BPE merges. A merge recounts only the words that hold its pair, not the whole corpus.
#include <algorithm>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "data/bpe.hpp"

namespace heed {
namespace {

using Pair = std::pair<int, int>;  // two neighbouring pieces, by number

struct PairHash {
    std::size_t operator()(const Pair& pair) const {
        return pair.first * std::size_t{1'000'003} + pair.second;
    }
};

struct Word {
    std::vector<int> pieces{};
    std::int64_t count{0};
};

struct Occurrences {
    std::int64_t count{0};
    std::vector<std::size_t> words{};  // all that hold the pair, and some that once did
};

struct Candidate {
    std::int64_t count{0};
    Merge merge{};

    bool operator<(const Candidate& other) const {  // the greatest is merged first
        if (count != other.count) return count < other.count;
        return std::tie(merge.left, merge.right) > std::tie(other.merge.left, other.merge.right);
    }
};

class MergeLearner {
public:
    explicit MergeLearner(const TokenCounts& words) {
        for (const auto& [word, count] : words) {
            for (const auto& run : detail::character_runs(word)) {
                words_.push_back({.count = count});
                for (const std::string& character : run) words_.back().pieces.push_back(number_of(character));
                count_pairs(words_.size() - 1, +1);
            }
        }
        for (const auto& [pair, occurrences] : pairs_) enqueue(pair);
    }

    std::vector<Merge> learn(std::int64_t max_merges) {
        std::vector<Merge> merges;
        while (std::ssize(merges) < max_merges && !queue_.empty()) {
            const Candidate best = queue_.top();
            queue_.pop();
            const Pair pair{number_of(best.merge.left), number_of(best.merge.right)};
            if (pairs_[pair].count != best.count) {  // earlier merges took some of its occurrences
                enqueue(pair);
                continue;
            }
            merge_everywhere(pair, number_of(detail::merged(best.merge)));
            merges.push_back(best.merge);
        }
        return merges;
    }

private:
    int number_of(const std::string& piece) {
        const auto [found, is_new] = numbers_.try_emplace(piece, static_cast<int>(pieces_.size()));
        if (is_new) pieces_.push_back(piece);
        return found->second;
    }

    void enqueue(const Pair& pair) {
        const std::int64_t count = pairs_[pair].count;
        if (count >= 2) queue_.push({count, {pieces_[pair.first], pieces_[pair.second]}});
    }

    // Adds a word's pairs to the counts (sign +1) or takes them out (sign -1).
    void count_pairs(std::size_t index, int sign) {
        const Word& word = words_[index];
        for (std::size_t i = 0; i + 1 < word.pieces.size(); ++i) {
            Occurrences& occurrences = pairs_[{word.pieces[i], word.pieces[i + 1]}];
            occurrences.count += sign * word.count;
            if (sign > 0) occurrences.words.push_back(index);
        }
    }

    void merge_everywhere(const Pair& pair, int merged) {
        std::set<Pair> new_pairs;  // the only ones whose counts rise
        for (const std::size_t index : std::exchange(pairs_[pair].words, {})) {
            std::vector<int>& pieces = words_[index].pieces;
            if (std::adjacent_find(pieces.begin(), pieces.end(), [&](int left, int right) {
                    return Pair{left, right} == pair;
                }) == pieces.end()) {
                continue;
            }
            count_pairs(index, -1);
            for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
                if (Pair{pieces[i], pieces[i + 1]} != pair) continue;
                pieces[i] = merged;
                pieces.erase(pieces.begin() + i + 1);
                if (i > 0) new_pairs.emplace(pieces[i - 1], merged);
                if (i + 1 < pieces.size()) new_pairs.emplace(merged, pieces[i + 1]);
            }
            count_pairs(index, +1);
        }
        for (const Pair& new_pair : new_pairs) enqueue(new_pair);
    }

    std::vector<std::string> pieces_;  // by number
    std::unordered_map<std::string, int> numbers_;
    std::vector<Word> words_;
    std::unordered_map<Pair, Occurrences, PairHash> pairs_;
    std::priority_queue<Candidate> queue_;  // a count in here may be too high, but never too low
};

}  // namespace

std::vector<Merge> learn_merges(const TokenCounts& words, std::int64_t max_merges) {
    return MergeLearner(words).learn(max_merges);
}

}  // namespace heed
