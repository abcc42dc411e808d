#include "models/evaluation.hpp"

#include <cmath>
#include <numeric>

#include "data/chrf.hpp"
#include "tests/catch.hpp"
#include "tests/models/small_models.hpp"

using namespace heed;

namespace {

const std::vector<SentencePair> training{{"The black cat sleeps.", "Le chat noir dort."},
                                         {"The man sees the cat.", "L'homme voit le chat."}};

TranslationModel untrained(const std::string& kind, const CodecOptions& text = {}) {
    TranslationModel model{.config = testing::small_config(kind), .codecs = learn_codecs(training, text)};
    model.config.source_words = model.codecs.source.vocabulary().size();
    model.config.target_words = model.codecs.target.vocabulary().size();
    model.translator = testing::sharp_model(model.config, Form::reference);
    return model;
}

// Writes the source's ids back, and looks at each as it does: every measure can then be worked out by hand.
class Copier : public Translator {
public:
    explicit Copier(Index words) : Translator(Scope()), words_(words) { eval(); }

    DecoderState encode(const Padded& source) const override {
        return {.memory = {.mask = source.mask}, .carried = {transpose(source.ids)}};
    }

    Step step(const Tensor& /*previous*/, DecoderState state) const override {
        const Tensor& ids = state.carried[0];  // [batch, source]
        const Index position = std::min(state.position++, ids.size(1) - 1);
        const Tensor scores = Tensor::zeros({ids.size(0), words_}),
                     attention = Tensor::zeros({ids.size(1), ids.size(0)});
        for (Index row = 0; row < ids.size(0); ++row) {
            scores.set({row, static_cast<Index>(ids.at({row, position}))}, 20);
            attention.set({position, row}, 1);
        }
        return {scores, state, attention};
    }

private:
    Index words_;
};

TranslationModel copier(const CodecOptions& text = {}) {
    TranslationModel model{.codecs = learn_codecs({{"a b c d e f", "a b c d e f"}}, text)};
    model.translator = std::make_unique<Copier>(model.codecs.target.vocabulary().size());
    return model;
}

}  // namespace

TEST_CASE("evaluation agrees with translating and scoring separately") {
    const TranslationModel model = untrained(GENERATE("rnnsearch", "rnnencdec", "transformer"));
    const std::vector<SentencePair> pairs = training;
    // [evaluate]
    const Evaluation found = evaluate(model, pairs, {.search = {.beam = 3, .threads = 1}});
    const double bleu = found.bleu.score;
    // [/evaluate]
    const auto translations =
        model.translate_all({pairs[0].source, pairs[1].source}, {.beam = 3, .threads = 1});
    CHECK(found.translations == translations);
    CHECK(bleu == corpus_bleu(translations, {{pairs[0].target, pairs[1].target}}).score);
    CHECK(found.chrf == corpus_chrf(translations, {{pairs[0].target, pairs[1].target}}));
    CHECK(std::log(found.perplexity) ==
          Approx(mean_loss(*model.translator, encode_pairs(pairs, model.codecs))));
    CHECK_FALSE(found.alignment_error);
}

TEST_CASE("unknown words are counted, left out of the second BLEU, and replaced on request") {
    const std::vector<SentencePair> pairs{
        {"a b c d e", "a b c d e"}, {"a b Ada d", "a b Ada d"}, {"a b c", "x y c"}};
    const Evaluation plain = evaluate(copier(), pairs);
    CHECK(plain.translations[1] == "a b <unk> d");
    CHECK(plain.bleu.score < 90);
    CHECK(plain.sentences_without_unknown == 1);
    CHECK(plain.bleu_without_unknown.value_or(0) == Approx(100));
    CHECK(plain.unknown_in_sources.fraction() == Approx(1.0 / 12));
    CHECK(plain.unknown_in_references.count == 3);
    CHECK(plain.interval.low < plain.interval.high);

    const Evaluation replaced = evaluate(copier(), pairs, {.replace_unknown = true});
    CHECK(replaced.translations[1] == "a b Ada d");
    CHECK(replaced.unknown_in_translations.count == 1);
    CHECK_FALSE(evaluate(copier(), {pairs[1]}).bleu_without_unknown);
    CHECK_THROWS_WITH(evaluate(untrained("rnnencdec"), pairs, {.replace_unknown = true}),
                      mentions("no attention"));
}

TEST_CASE("a model that lower-cases is scored in lower case, and the signatures say so") {
    const Evaluation found = evaluate(copier({.lowercase = true}), {{"A b C d", "A B c d"}});
    CHECK(found.bleu.score == Approx(100));
    CHECK(found.chrf == Approx(100));
    CHECK_THAT(found.bleu_signature, mentions("case:lc"));
    CHECK_THAT(found.chrf_signature, mentions("case:lc"));
}

TEST_CASE("alignment error is measured for attention and for the diagonal") {
    // Attention links 0-0 1-1; the diagonal, over four source words, 1-0 3-1.
    const std::vector<SentencePair> pairs{{"a b c d", "a b"}};
    const auto error = evaluate(copier(), pairs, {.gold = {parse_links("0-0 1-1 3?1")}}).alignment_error;
    CHECK(error.value_or(AlignmentError{1, 1}).attention == 0);
    CHECK(error.value_or(AlignmentError{}).diagonal == Approx(0.75));
    CHECK_THROWS_WITH(evaluate(copier(), pairs, {.gold = {parse_links("1-2")}}),
                      mentions("pair 1 has the gold link 1-2"));
    CHECK_THROWS_WITH(evaluate(copier(), pairs, {.gold = {{}, {}}}), mentions("for 2 pairs"));
}

TEST_CASE("length buckets hold ten lengths each, and the last all the rest") {
    const BleuStatistics right = bleu_statistics("a b c d", {"a b c d"}), wrong = bleu_statistics("e", {"f"});
    const auto buckets = bleu_by_length({right, right, wrong, right, wrong}, {1, 10, 11, 60, 200});
    std::string summary;
    for (const auto& [label, sentences, bleu] : buckets)
        summary += fmt::format("{}:{}:{:.0f} ", label, sentences, bleu);
    CHECK(summary == "1-10:2:100 11-20:1:0 21-30:0:0 31-40:0:0 41-50:0:0 51-60:1:100 61+:1:0 ");
    CHECK(bleu_by_length({right}, {20}).size() == 2);
}

TEST_CASE("names and numbers count if the reference keeps them and training never saw them") {
    const std::vector<SentencePair> pairs{
        {"Ada left London for Oslo in 1843.", "Ada a quitté Londres pour Oslo en 1843."}};
    const std::vector<std::string> translations{"d'ada <unk> oslo 18430"};
    const Share all = names_kept(pairs, translations),
                unseen = names_kept(pairs, translations, {{"to OSLO", "vers"}});
    CHECK((all.count == 2 && all.total == 3));
    CHECK((unseen.count == 1 && unseen.total == 2));
}

TEST_CASE("an attention map has a row and a column for each unit, and rows that sum to one") {
    const TranslationModel model = untrained("rnnsearch", {.tokenizer = GENERATE("words", "bpe", "space")});
    const SentencePair pair{"The naïve man.", "L'homme naïf."};
    for (const Units units : {Units::words, Units::pieces, Units::spaces}) {
        for (const AttentionMap& map :
             {forced_attention_map(model, pair, units), attention_map(model, pair.source, {}, units)}) {
            REQUIRE(map.weights.size() == map.target.size());
            for (const auto& row : map.weights) {
                REQUIRE(row.size() == map.source.size());
                CHECK(std::accumulate(row.begin(), row.end(), 0.0) == Approx(1));
            }
        }
    }
    using Labels = std::vector<std::string>;
    const Labels spaced{"L'homme", "naïf.", "</s>"}, words{"L'", "homme", "naïf", ".", "</s>"};
    CHECK(forced_attention_map(model, pair, Units::spaces).target == spaced);
    CHECK(forced_attention_map(model, pair).target ==
          (model.codecs.target.options().tokenizer == "space" ? spaced : words));
    const Labels unseen = attention_map(model, "man^").source;  // BPE spells ^ as a byte
    CHECK(std::accumulate(unseen.begin(), unseen.end(), std::string()) == "man^</s>");
    CHECK(attention_map(model, pair.source).translation == model.translate(pair.source));
}

TEST_CASE("links leave out the ends of both sentences") {
    const AttentionMap map{
        "", {"a", "b", "</s>"}, {"x", "y", "</s>"}, {{0.1, 0.2, 0.7}, {0.6, 0.3, 0.1}, {1, 0, 0}}};
    CHECK(format_links(strongest_links(map)) == "1-0 0-1");
    CHECK_THROWS_WITH(attention_map(untrained("rnnencdec"), "The cat."), mentions("one fixed vector"));
}
