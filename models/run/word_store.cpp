#include "models/run/word_store.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

#include "autograd/parallel.hpp"

namespace heed {

LeftOut select_pairs(std::vector<SentencePair>& pairs, const PairSelection& selection,
                     const CodecOptions& text) {
    return detail::select_pairs(pairs, selection, text, /*threads=*/1, [](const auto&, const auto&) {});
}

namespace detail {

LeftOut select_pairs(std::vector<SentencePair>& pairs, const PairSelection& selection,
                     const CodecOptions& text, int threads,
                     const std::function<void(const Words&, const Words&)>& use) {
    constexpr Index block = 1024;
    const Index count = std::ssize(pairs), wanted = selection.max_pairs > 0 ? selection.max_pairs : count;
    LeftOut left_out;
    std::unordered_set<std::size_t> seen;  // hashes, since the text would double the memory
    Index read = 0, kept = 0;
    while (read < count && kept < wanted) {
        std::vector<std::pair<Words, Words>> cut(std::min({block, count - read, wanted - kept}));
        parallel_for(std::ssize(cut), threads, [&](Index i) {
            cut[i] = {split_words(pairs[read + i].source, text),
                      split_words(pairs[read + i].target, text.for_target())};
        });
        for (const auto& [source, target] : cut) {
            if (source.empty() || target.empty()) {
                ++left_out.empty;
            } else if (std::max(std::ssize(source), std::ssize(target)) > selection.max_length) {
                ++left_out.too_long;
            } else if (selection.distinct &&
                       !seen.insert(std::hash<std::string>()(fmt::format("{}\t{}", fmt::join(source, " "),
                                                                         fmt::join(target, " "))))
                            .second) {
                ++left_out.repeated;
            } else {
                use(source, target);
                std::swap(pairs[kept++], pairs[read]);
            }
            ++read;
        }
    }
    left_out.beyond_limit = count - read;
    pairs.resize(kept);
    return left_out;
}

void WordStore::add(const Words& sentence) {
    push(sentence.size());
    for (const std::string& word : sentence) {
        const auto [entry, is_new] = numbers_.try_emplace(word, words_.size());
        if (is_new) words_.push_back({word});
        ++words_[entry->second].count;
        push(entry->second);
    }
}

void WordStore::leave_uncounted(const Words& sentence) {
    for (const std::string& word : sentence) --words_[numbers_.at(word)].count;
}

TokenCounts WordStore::counts() const {
    TokenCounts all;
    for (const Word& word : words_) {
        if (word.count > 0) all[word.text] = word.count;
    }
    return all;
}

Sentence WordStore::take(const Codec& codec) {
    const Vocabulary& vocabulary = codec.vocabulary();
    Sentence ids;
    const std::size_t length = pop();
    ids.reserve(length);
    for (std::size_t i = 0; i < length; ++i) {
        Word& word = words_[pop()];
        if (word.ids.empty()) {
            for (const std::string& token : codec.pieces(word.text)) word.ids.push_back(vocabulary.id(token));
        }
        ids.insert(ids.end(), word.ids.begin(), word.ids.end());
    }
    ids.shrink_to_fit();
    return ids;
}

// In base 32,768. A digit's highest bit says that another follows. Common words come early, and need one.
constexpr std::size_t digit_base = 1 << 15;

void WordStore::push(std::size_t number) {
    for (; number >= digit_base; number /= digit_base) digits_.push_back(digit_base + number % digit_base);
    digits_.push_back(number);
}

std::size_t WordStore::pop() {
    const std::size_t digit = digits_.front();
    digits_.pop_front();
    return digit < digit_base ? digit : digit - digit_base + digit_base * pop();
}

}  // namespace detail
}  // namespace heed
