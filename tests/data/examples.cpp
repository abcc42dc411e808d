// The examples of data/README.md.
#include "data/alignment_error.hpp"
#include "data/batch.hpp"
#include "data/bleu.hpp"
#include "data/builtin.hpp"
#include "data/chrf.hpp"
#include "data/corpus.hpp"
#include "data/tokenizer.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"

using namespace heed;

TEST_CASE("docs: reading") {
    const Scratch scratch;
    const std::string path = scratch.write("pairs.csv", "en,fr\nGood night.,Bonne nuit.\nThanks.,\n");
    // [reading]
    const Corpus corpus = read_corpus({path}, {.columns = {"fr", "en"}});
    CHECK(corpus.pairs[0].source == "Bonne nuit.");
    CHECK(corpus.dropped.empty_source == 1);
    // [/reading]
}

TEST_CASE("docs: tokenisers") {
    // [tokenize]
    const std::vector<std::string> tokens = tokenize("L'homme est là-bas.");
    CHECK(join_with_spaces(tokens) == "L'￭ homme est là ￭-￭ bas ￭.");
    CHECK(detokenize(tokens) == "L'homme est là-bas.");
    // [/tokenize]
}

TEST_CASE("docs: vocabularies") {
    // [vocabulary]
    const Vocabulary vocabulary(shortlist({{"the", 9}, {"cat", 4}, {"ocelot", 1}}, {.min_count = 2}));
    CHECK(vocabulary.id("the") == 4);
    CHECK(vocabulary.id("ocelot") == unknown_id);
    // [/vocabulary]
}

TEST_CASE("docs: BPE") {
    // [bpe]
    const Bpe bpe(learn_merges({{"walk", 5}, {"walked", 2}, {"jumped", 2}}, /*max_merges=*/4));
    CHECK(join_with_spaces(bpe.split("walked")) == "walk ￭ed");
    CHECK(join_with_spaces(bpe.split("asked")) == "a ￭s ￭k ￭ed");
    // [/bpe]
}

TEST_CASE("docs: codecs and batches") {
    // [codecs]
    const std::vector<SentencePair> pairs{{"I sing.", "Je chante."}, {"I do not sing.", "Je ne chante pas."}};
    const Codec words = learn_codecs(pairs).target;
    CHECK(words.decode(words.encode("Zoé chante.")) == "<unk> chante.");
    const Codec pieces = learn_codecs(pairs, {.tokenizer = "bpe"}).target;
    CHECK(pieces.decode(pieces.encode("Zoé chante.")) == "Zoé chante.");
    // [/codecs]

    // [batches]
    const std::vector<Example> examples = encode_pairs(pairs, learn_codecs(pairs));
    Random random(1);
    for (const Indices& chosen : shuffled_batches(examples, /*batch_size=*/64, random)) {
        const Batch batch = make_batch(examples, chosen);
        CHECK(batch.target.ids.shape() == Shape{6, 2});  // five tokens and </s>, two sentences
        CHECK(batch.target_tokens == 4 + 6);
    }
    // [/batches]
}

TEST_CASE("docs: metrics") {
    // [metrics]
    const std::vector<std::string> hypotheses{"Le chat dort sur le lit."};
    const std::vector<std::string> references{"Le chat dort sur le tapis."};
    CHECK(corpus_bleu(hypotheses, {references}).score == Approx(64.35).margin(0.01));
    CHECK(corpus_chrf(hypotheses, {references}) == Approx(71.21).margin(0.01));
    // [/metrics]
}

TEST_CASE("docs: the built-in corpus") {
    // [builtin]
    const AlignedPair pair = builtin_corpus("test")[80];
    CHECK(pair.source == "A curious writer sang.");
    CHECK(pair.target == "Un écrivain curieux a chanté.");
    CHECK(format_links(pair.links) == "0-0 1-2 2-1 3-3 3-4 4-5");
    // [/builtin]
}
