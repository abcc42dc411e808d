// Chapter 11: its RNNsearch learns from nothing, and the reader interferes with its attention.
#include <memory>

#include "docs/site/wasm/figures.hpp"
#include "tutorials/09-decoding/experiment.hpp"
#include "tutorials/09-decoding/search.hpp"
#include "tutorials/11-rnnsearch/model.hpp"
#include "tutorials/11-rnnsearch/probes.hpp"

namespace site {
namespace {

using namespace heed;

constexpr int longest_lesson = 15;  // half the chapter's, so that a step takes half as long
constexpr std::size_t max_steered_tokens = 30;

const book::Data& lessons() {
    static const book::Data data(longest_lesson);
    return data;
}

struct Pupil {
    book::rnnsearch::Model model{Scope(), lessons().config()};
    Trainer trainer{model, lessons().train, book::recipe({})};
};

std::unique_ptr<Pupil> pupil;

// The pupil, with the reader's hand on its attention mask.
struct Steered : Translator {
    std::vector<Index> hidden_words;
    Index forced_step, forced_word;  // the step is -1 for none

    explicit Steered(const Json& request)
        : Translator(Scope()),
          hidden_words(request.at("hidden").get<std::vector<Index>>()),
          forced_step(request.at("forcedStep")),
          forced_word(request.at("forcedWord")) {}

    DecoderState encode(const Padded& source) const override { return pupil->model.encode(source); }

    Step step(const Tensor& previous, DecoderState state) const override {
        const bool forced = state.position == forced_step;
        state.memory.mask = Tensor::full(state.memory.mask.shape(), forced ? 0 : 1);
        for (const Index j : hidden_words) state.memory.mask.set({j, 0}, 0);
        if (forced) state.memory.mask.set({forced_word, 0}, 1);
        return pupil->model.step(previous, state);
    }
};

Json json_of(const HeatMap& map) {
    return {{"source", map.source}, {"target", map.target}, {"weights", map.weights}};
}

}  // namespace

// No steps means a new model.
Json train(const Json& request) {
    const int steps = request.at("steps");
    if (steps == 0) pupil = std::make_unique<Pupil>();
    auto& [model, trainer] = *pupil;
    for (int i = 0; i < steps && !trainer.finished(); ++i) trainer.step();

    const book::Data& data = lessons();
    const std::vector<Example> some(data.valid.begin(), data.valid.begin() + 45);
    const Example watched = data.sample(
        {"The curious girl does not like the red bicycle.", "La fille curieuse n'aime pas le vélo rouge."});
    const NoGrad no_grad;
    const Batch batch = make_batch(some);
    return {{"step", trainer.steps_done()},
            {"steps", trainer.total_steps()},
            {"loss", model.loss(batch, 0).item() / static_cast<double>(batch.target_tokens)},
            {"links", book::links_found(model, some, data.valid_links)},
            {"alignment", json_of(book::alignment(model, data, watched))}};
}

Json steer(const Json& request) {
    const Codecs& codecs = lessons().codecs;
    const std::string text = sentence_of(request, codecs.source, max_steered_tokens);
    const Sentence source = codecs.source.encode(text);
    const Steered steered(request);
    const Sentence own = book::greedy(pupil->model, source).words,
                   words = book::greedy(steered, source).words;
    return {{"own", codecs.target.decode(own)},
            {"translation", codecs.target.decode(words)},
            {"alignment", json_of(book::alignment(steered, lessons(), {source, words}))},
            {"notes", notes_on_unknown_words(codecs.source, text)}};
}

}  // namespace site
