#include "data/labelled.hpp"

#include "data/characters.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"

using namespace heed;

TEST_CASE("labelled sentences are the same however the table is laid out") {
    const std::string table =
        GENERATE("A fine film.\tgood\nDull.\tnot good\nI loved it.\tgood\n",
                 "text,label\r\nA fine film.,Good\r\n\r\nDull.,Not  Good\r\nI loved it.,GOOD\r\n",
                 "My reviews\nSentiment;Review text\ngood;A fine film.\nnot good;Dull.\ngood;I loved it.\n",
                 "id,sentence,class\n1,A fine film.,good\n2,Dull.,not good\n3,I loved it.,good\n");
    CAPTURE(table);
    const Scratch scratch;
    const Corpus corpus = read_labelled(scratch.write("reviews.csv", table));
    CHECK(corpus.pairs == std::vector<SentencePair>{
                              {"A fine film.", "good"}, {"Dull.", "not_good"}, {"I loved it.", "good"}});
    CHECK(learn_label_codecs(corpus.pairs).target.encode("not_good") == Sentence{reserved_ids + 1});
}

TEST_CASE("labels may be numbers, and a table without labels is refused") {
    const Scratch scratch;
    const Corpus corpus =
        read_labelled(scratch.write("a.tsv", "sentence\tlabel\nfine\t1\ndull\t-1\nso so\t-1\n"));
    CHECK(corpus.notes.back() == "2 labels: -1 (2), 1 (1)");
    CHECK(read_labelled(scratch.write("c.csv", "text of the review,stars\nA,1\nB,2\nC,1\nD,2\n"))
              .pairs.size() == 4);
    CHECK(learn_label_codecs(corpus.pairs).target.encode("-1") == Sentence{reserved_ids});
    CHECK_THROWS_WITH(read_labelled(scratch.write("b.tsv", "The old cat.\tLe chat.\nThe dog.\tLe chien.\n")),
                      mentions("b.tsv: rows with a label: 2; different labels: 2"));
}

TEST_CASE("the label is the column with few different values") {
    const Scratch scratch;
    std::string news, two_labels;
    for (int i = 0; i < 24; ++i) {
        news += fmt::format("{0},Title {1},The whole story of day {1}.\n", i % 4, i);
        two_labels += fmt::format("{},{},The whole story of day {}.\n", i % 4, i % 2, i);
    }
    const Corpus corpus = read_labelled(scratch.write("a.csv", news));
    CHECK(corpus.pairs[5] == SentencePair{"The whole story of day 5.", "1"});
    CHECK(corpus.notes.back() == "4 labels: 0 (6), 1 (6), 2 (6), 3 (6)");
    CHECK_THROWS_WITH(read_labelled(scratch.write("b.csv", two_labels)), mentions("--columns"));
    CHECK(read_labelled(scratch.write("c.csv", "fold,label,text\n" + two_labels)).notes.back() ==
          "2 labels: 0 (12), 1 (12)");
    CHECK_THROWS_WITH(
        read_labelled(scratch.write("d.csv", news + "0,Title 1,Again.\n"), {.columns = {"3", "2"}}),
        mentions("different labels: 24"));
}

TEST_CASE("a sentence that spilt into empty columns is whole again") {
    const Scratch scratch;
    const std::string path = scratch.write(
        "a.csv", "v1,v2,,,\nspam,You have won,,,\nham,See you,,,\nham,Wait, I am here,\" really, I am\",\n");
    CHECK(read_labelled(path).pairs == std::vector<SentencePair>{{"You have won", "spam"},
                                                                 {"See you", "ham"},
                                                                 {"Wait, I am here, really, I am", "ham"}});
    CHECK(read_labelled(path, {.columns = {"2", "1"}, .revision = 0}).pairs[2].source == "Wait");
}

TEST_CASE("one label in two spellings is refused") {
    const Scratch scratch;
    const std::string path = scratch.write("a.tsv", "Fine.\t1\nDull.\t0\nGood.\t1.0\nBad.\t0\nGreat.\t1\n");
    CHECK_THROWS_WITH(read_labelled(path), mentions("the label 1 is also written"));
    CHECK(read_labelled(path, {.revision = 0}).pairs[2].target == "1.0");
}

TEST_CASE("labels before a space get advice that applies") {
    CHECK_THROWS_WITH(read_labelled(Scratch().write("a.txt", "0 a dull film .\n1 a fine film .\n")),
                      mentions("perl -pe 's/ /\\t/'"));
}

TEST_CASE("the built-in labels tell swapped words from the original") {
    const Corpus original = read_corpus({"builtin:valid"}), labelled = read_labelled("builtin:valid");
    double swapped = 0;
    for (std::size_t i = 0; i < labelled.pairs.size(); ++i) {
        const bool differs = labelled.pairs[i].source != original.pairs[i].source;
        REQUIRE(labelled.pairs[i].target == (differs ? "swapped" : "in_order"));
        swapped += differs;
    }
    CHECK(swapped / labelled.pairs.size() == Approx(0.5).margin(0.1));
}

TEST_CASE("a text is read whole, and cut into windows that overlap by one") {
    const Scratch scratch;
    const std::string line(200'000, 'c');  // longer than a corpus's lines may be
    CHECK(read_text({scratch.write("accent", "the\u0301")}) == "thé\n");
    CHECK(read_text({scratch.write("a", "a\r\n\r\nb"), scratch.write("c", line)}) ==
          "a\n\nb\n" + line + "\n");
    const Tensor windows = cut_into_windows({0, 1, 2, 3, 4, 5}, 3);
    CHECK(windows.shape() == Shape{2, 3});
    CHECK(windows.to_vector() == std::vector<double>{0, 1, 2, 2, 3, 4});
    CHECK_THROWS_WITH(cut_into_windows({0, 1}, 3), mentions("2 tokens, too few"));
}
