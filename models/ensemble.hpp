// Several translators as one: the next word's probability is the mean of theirs.
#pragma once

#include "models/translation_model.hpp"

namespace heed {

constexpr Index max_ensemble_members = 64;

// Its members may be of any kinds, if their ids stand for the same words. It is for search and scoring: it is
// in evaluation mode, and has no parameters of its own.
class Ensemble : public Translator {
public:
    explicit Ensemble(std::vector<std::unique_ptr<Translator>> members);

    DecoderState encode(const Padded& source) const override;
    // The attention is the mean of those members' that have any.
    Step step(const Tensor& previous, DecoderState state) const override;
    DecoderState reorder(DecoderState state, const Tensor& rows) const override;
    std::string model_kind() const override { return "ensemble"; }

private:
    std::vector<std::unique_ptr<Translator>> members_;
};

// load_model, for one path or several. Throws unless the models turn text into the same ids.
// A file of LoRA adapters is applied to the model before it.
TranslationModel load_ensemble(const std::vector<std::filesystem::path>& paths, Form form = Form::reference);

}  // namespace heed
