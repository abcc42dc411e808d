// A corpus is cut into words once, before there is a vocabulary. Until there is one, the words wait here.
#pragma once

#include <deque>

#include "data/codec.hpp"

namespace heed::detail {

using Words = std::vector<std::string>;

// One language's sentences, at about two bytes a word.
class WordStore {
public:
    void add(const Words& sentence);

    void leave_uncounted(const Words& sentence);  // one that was added, but will not be trained on
    TokenCounts counts() const;

    // Removes the earliest sentence, and returns its ids. Always give the same codec.
    Sentence take(const Codec& codec);

private:
    struct Word {
        std::string text;
        std::int64_t count = 0;
        Sentence ids{};  // once it has been taken
    };

    void push(std::size_t number);
    std::size_t pop();

    std::vector<Word> words_;
    std::unordered_map<std::string, std::size_t> numbers_;  // places in `words_`
    std::deque<std::uint16_t> digits_;                      // of each sentence's length, then of its words
};

}  // namespace heed::detail
