// The options that teach a translator to copy, from varying a corpus to using the model.
#include "models/translation_model.hpp"
#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

TEST_CASE("a model with one embedding and a sampled softmax trains, resumes, checks and translates",
          "[train]") {
    const std::string model = GENERATE("rnnsearch", "rnnencdec", "transformer");
    const Scratch scratch;
    const std::string pairs =
        scratch.write("pairs.tsv", succeeds({"data", "builtin:valid", "--print", "--vary", "0.3"}).out);
    const auto train = [&](const std::string& out, const std::string& more) {
        return run_shell(
            "\"$HEED\" train --train " + pairs + " --out " + scratch.path(out) + " --model " + model +
            " --embedding 8 --maxout 8 --hidden 8 --max-steps 8 --shards 2 --tokenizer shared-bpe"
            " --share-embeddings --tie-embeddings --resume " +
            more);
    };
    const auto weights = [&](const std::string& run) {
        return contents_of(scratch.path(run + "/model.safetensors"));
    };
    REQUIRE(train("whole", "--sampled-words 50").status == 0);
    REQUIRE(train("exact", "").status == 0);
    REQUIRE(train("paused", "--sampled-words 50 --stop-after 3").status == 0);
    CHECK_THAT(train("paused", "").err, mentions("--sampled-words was 50"));
    REQUIRE(train("paused", "--sampled-words 50").status == 0);
    CHECK(weights("paused") == weights("whole"));
    CHECK(weights("exact") != weights("whole"));

    const heed::TranslationModel loaded = heed::load_model(scratch.path("whole"));
    CHECK(loaded.translator->parameter("decoder.output.weight").node() ==
          loaded.translator->parameter("encoder.embedding.weight").node());
    const auto score = [&](const std::string& source) {
        return succeeds({"score", scratch.path("whole"), scratch.write("one.tsv", source + "\tOui.\n")}).out;
    };
    CHECK(score("IT’S A ﬁSH.") != score("It's a fish."));
    CHECK(score("IT’S A FISH.") == score("it's a ﬁsh."));
    succeeds({"check", scratch.path("whole"), "--only", "runs", "--only", "saving", "--only", "parameters"});
}

TEST_CASE("sharing an embedding needs one vocabulary", "[train]") {
    const Scratch scratch;
    CHECK_THAT(
        refusal({"train", "--train", "builtin:valid", "--share-embeddings", "--out", scratch.path("run")}),
        mentions("--tokenizer shared-bpe"));
}

TEST_CASE("data --vary with --split changes only the training part", "[corpora]") {
    const Scratch scratch;
    succeeds({"data", "builtin:valid", "--split", scratch.path("plain")});
    succeeds({"data", "builtin:valid", "--split", scratch.path("varied"), "--vary", "0.5"});
    for (const std::string part : {"/train.tsv", "/valid.tsv", "/test.tsv"}) {
        const bool same =
            contents_of(scratch.path("plain" + part)) == contents_of(scratch.path("varied" + part));
        CHECK(same == (part != "/train.tsv"));
    }
    CHECK_THAT(refusal({"data", "builtin:valid", "--vary", "0.5"}), mentions("--vary needs"));
}
