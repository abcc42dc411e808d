// Text in scripts other than Latin.
#include "data/scripts.hpp"

#include "data/bleu.hpp"
#include "data/codec.hpp"
#include "data/metrics/bleu_text.hpp"
#include "data/tokenizer.hpp"
#include "tests/catch.hpp"

using namespace heed;

TEST_CASE("BLEU's tokenisers cut as sacreBLEU 2.6.0 does") {
    const auto cut = [](const char* text, const char* name) {
        return join_with_spaces(detail::bleu_words(text, name));
    };
    CHECK(cut("他说：“OK, 3.5元”—好。𠀀𠀁 1999.", "zh") == "他 说 ： “ OK , 3.5 元 ” — 好 。 𠀀𠀁 1999.");
    CHECK(cut("«Oui», l’an 1,5€ नमस्ते। 1999. ", "intl") == "« Oui » , l ’ an 1,5 € नमस्ते । 1999.");
    CHECK(cut("ねこ a,b", "char") == "ね こ a , b");

    const std::vector<std::string> chinese{"我今天早上在公园里散步。"};
    CHECK(corpus_bleu(chinese, {chinese}, {.tokenize = "zh"}).score == Approx(100));
}

TEST_CASE("a tokeniser is suggested only for text that needs it") {
    CHECK(suitable_bleu_tokenizer({"我今天早上在公园里散步。", "你好 Tom。"}) == "zh");
    CHECK(suitable_bleu_tokenizer({"私は公園を歩きました。"}) == "char");
    CHECK(suitable_bleu_tokenizer({"ฉันเดินในสวน"}) == "char");
    CHECK(suitable_bleu_tokenizer({"मैं घर पर हूँ।"}) == "intl");
    CHECK(suitable_bleu_tokenizer({"« L’été », dit-il…", "He wrote 你好 on the wall.", "Привет, мир."}) ==
          "13a");
}

TEST_CASE("a new codec lower-cases as the metrics do, and an older one keeps its way") {
    const Codecs codecs = learn_codecs({{"İyi ΟΔΟΣ", "a"}}, {.lowercase = true});
    const std::vector<std::string> as_metrics{"i\u0307yi", "οδος"};
    CHECK(codecs.source.words("İyi ΟΔΟΣ") == as_metrics);

    auto metadata = to_metadata(codecs);
    CHECK(codecs_from_metadata(metadata, {.lowercase = true}).source.words("İyi ΟΔΟΣ") == as_metrics);
    metadata.erase("lowercase_as_metrics");
    const Codecs older = codecs_from_metadata(metadata, {.lowercase = true});
    CHECK(older.source.words("İyi ΟΔΟΣ") == std::vector<std::string>{"iyi", "οδοσ"});
    CHECK(to_metadata(older) == metadata);
}
