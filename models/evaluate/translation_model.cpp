#include "models/translation_model.hpp"

namespace heed {

std::string TranslationModel::translate(const std::string& sentence, const SearchOptions& options) const {
    return translate_all({sentence}, options).front();
}

std::vector<std::string> TranslationModel::translate_all(const std::vector<std::string>& sentences,
                                                         const SearchOptions& options) const {
    if (!translator) throw Error("translate: the model has no translator; get one from train or load_model");
    std::vector<Sentence> sources;
    std::vector<std::size_t> places;  // of the sentences that are not empty
    for (std::size_t i = 0; i < sentences.size(); ++i) {
        Sentence source = codecs.source.encode(sentences[i]);
        if (source.empty()) continue;
        detail::require_sentence("translate", source, i, max_sentence_tokens);
        sources.push_back(std::move(source));
        places.push_back(i);
    }
    const auto hypotheses = beam_search(*translator, sources, options);
    std::vector<std::string> translations(sentences.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        translations[places[i]] = codecs.target.decode(hypotheses[i].at(0).words);
    }
    return translations;
}

}  // namespace heed
