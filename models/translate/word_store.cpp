#include "models/translate/word_store.hpp"

namespace heed::detail {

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

}  // namespace heed::detail
