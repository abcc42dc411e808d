// A tokeniser for character-level language models: each code point is one token.
#pragma once

#include <string>
#include <string_view>

#include "data/vocabulary.hpp"

namespace heed {

// Unlike a Vocabulary it reserves no ids, and unlike a Codec it changes nothing: decode(encode(text)) is
// `text`, with its white space and line breaks.
class Characters {
public:
    // Numbers the distinct code points of `text` from 0, in code-point order.
    explicit Characters(std::string_view text);

    // Throws an Error that names the line, at a character that is not in the alphabet or is not UTF-8.
    Sentence encode(std::string_view text) const;
    std::string decode(const Sentence& ids) const;

    std::int64_t size() const { return std::ssize(code_points_); }

    // Every character, in id order. Store it with a model: Characters(alphabet) is this tokeniser again.
    std::string alphabet() const;

private:
    std::u32string code_points_;  // sorted, so an id is a position
};

}  // namespace heed
