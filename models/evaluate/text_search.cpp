#include "models/evaluate/text_search.hpp"

#include <algorithm>

#include "data/lines.hpp"
#include "data/scripts.hpp"

namespace heed::detail {

Index length_limit_for(std::string_view source, Index tokens) {
    return std::min(length_limit(tokens + unspaced_characters(source)), max_translation_tokens);
}

std::vector<Searched> search_texts(const TranslationModel& model, const std::vector<std::string>& sources,
                                   const SearchOptions& options) {
    std::vector<Sentence> sentences;
    std::vector<Index> limits;
    std::vector<std::size_t> places;  // of the sentences that are not empty
    for (std::size_t i = 0; i < sources.size(); ++i) {
        Sentence sentence = model.codecs.source.encode(sources[i]);
        if (sentence.empty()) continue;
        require_sentence("translate", sentence, i, max_sentence_tokens);
        limits.push_back(options.max_length > 0 ? options.max_length
                                                : length_limit_for(sources[i], std::ssize(sentence)));
        sentences.push_back(std::move(sentence));
        places.push_back(i);
    }
    auto found = search_within(*model.translator, sentences, limits, options);
    std::vector<Searched> results(sources.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const bool cut_short = std::ssize(found[i].at(0).words) == limits[i];
        results[places[i]] = {std::move(found[i]), cut_short};
    }
    return results;
}

void require_within_limits(const Codecs& codecs, const SentencePair& pair, const std::string& place) {
    const auto require = [&](const Sentence& ids, Index limit) {
        if (std::ssize(ids) <= limit) return;
        throw BadLine("{}: {} tokens is over the limit of {}; put one sentence on each line", place,
                      ids.size(), limit);
    };
    require(codecs.source.encode(pair.source), max_sentence_tokens);
    require(codecs.target.encode(pair.target), max_translation_tokens);
}

}  // namespace heed::detail
