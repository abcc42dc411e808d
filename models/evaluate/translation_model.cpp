#include "models/translation_model.hpp"

#include "models/evaluate/text_search.hpp"

namespace heed {

std::string TranslationModel::translate(const std::string& sentence, const SearchOptions& options) const {
    return translate_all({sentence}, options).front();
}

std::vector<std::string> TranslationModel::translate_all(const std::vector<std::string>& sentences,
                                                         const SearchOptions& options) const {
    if (!translator) throw Error("translate: the model has no translator; get one from train or load_model");
    std::vector<std::string> translations;
    for (const detail::Searched& found : detail::search_texts(*this, sentences, options)) {
        translations.push_back(found.hypotheses.empty() ? ""
                                                        : codecs.target.decode(found.hypotheses[0].words));
    }
    return translations;
}

}  // namespace heed
