// Chapter 9: the tree that the chapter's beam search grows.
#include "docs/site/wasm/figures.hpp"
#include "tutorials/09-decoding/search.hpp"

namespace site {
namespace {

using namespace heed;

constexpr std::size_t max_tree_tokens = 30, max_tree_width = 100;

// Passes each step on to `model`, and notes it as a node of the tree. The search is none the wiser: after the
// model's own, a state's `carried` has the node's number, and log p of the hypothesis with each next word.
struct Watched : Translator {
    const TranslationModel& model = opened_model();
    mutable Json nodes = Json::array();

    Watched() : Translator(Scope()) {}

    DecoderState encode(const Padded& source) const override { return model.translator->encode(source); }

    Step step(const Tensor& previous, DecoderState state) const override {
        const double log_p = add_node(static_cast<TokenId>(previous.item()), state);
        if (state.position > 0) state.carried.resize(state.carried.size() - 2);
        Step step = model.translator->step(previous, state);
        step.state.carried.push_back(Tensor::scalar(nodes.size() - 1.0));
        step.state.carried.push_back(log_softmax(step.scores) + log_p);
        return step;
    }

    // Returns log p of the hypothesis that ends with `word`.
    double add_node(TokenId word, const DecoderState& before) const {
        const Codec& codec = model.codecs.target;
        const bool is_root = before.position == 0;
        const double log_p = is_root ? 0 : before.carried.back().at({0, word});
        nodes.push_back({{"word", codec.label(codec.tokens_of({word})[0])},
                         {"parent", is_root ? -1 : static_cast<int>(before.carried.end()[-2].item())},
                         {"step", before.position},
                         {"logProbability", log_p}});
        return log_p;
    }
};

}  // namespace

Json beam_tree(const Json& request) {
    const Codecs& codecs = opened_model().codecs;
    const std::string text = sentence_of(request, codecs.source, max_tree_tokens);
    const Json& given = request.at("width");
    if (!given.is_number_integer() || given < 1 || given > max_tree_width)
        throw Error("the width must be a whole number from 1 to {}", max_tree_width);

    const Watched watched;
    Json finished;
    for (const book::Partial& partial : book::beam(watched, codecs.source.encode(text), given)) {
        watched.add_node(end_id, partial.state);
        finished.push_back({{"node", watched.nodes.size() - 1},
                            {"text", codecs.target.decode(partial.words)},
                            {"perWord", book::per_word(partial)}});
    }
    return {{"nodes", watched.nodes}, {"finished", finished}};
}

}  // namespace site
