// Checks on what the reader types.
#include <fmt/ranges.h>

#include <set>

#include "data/lines.hpp"
#include "docs/site/wasm/figures.hpp"

namespace site {

std::string sentence_of(const Json& request, const heed::Codec& codec, std::size_t most) {
    const std::string text = request.at("text");
    if (text.size() > heed::max_line_bytes)
        throw heed::Error("that is too long: the limit here is {} tokens, so try one sentence", most);
    const std::size_t tokens = codec.encode(text).size();
    if (tokens == 0) throw heed::Error("type a sentence first");
    if (tokens > most)
        throw heed::Error("that is too long: {} tokens, and the limit here is {}", tokens, most);
    return text;
}

std::vector<std::string> notes_on_unknown_words(const heed::Codec& codec, const std::string& text) {
    const heed::Sentence ids = codec.encode(text);
    const std::vector<std::string> tokens = codec.tokens(text);
    std::set<std::string> unknown;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (ids[i] == heed::unknown_id) unknown.insert(codec.label(tokens[i]));
    }
    if (unknown.empty()) return {};
    return {fmt::format("the model does not know “{}”", fmt::join(unknown, "”, “"))};
}

}  // namespace site
