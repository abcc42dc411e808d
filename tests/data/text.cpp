// Unicode, tokenisers, vocabularies, BPE and codecs.
#include <algorithm>
#include <map>

#include "autograd/random.hpp"
#include "data/builtin.hpp"
#include "data/codec.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"
#include "tests/catch.hpp"

using namespace heed;

namespace {

using Words = std::vector<std::string>;

std::string tokenized(std::string_view text) { return join_with_spaces(tokenize(text)); }

std::string awkward_text(Random& random) {
    static const Words parts{"a",    "l",      "s",      "É",      "e\u0301", "1",        " ",
                             " ",    "'",      "’",      ".",      ",",       "-",        "(",
                             "\t",   "\u00A0", "\u2028", "￭",      "日",      "😀",       "\1",
                             "</s>", "<unk>",  "<0x41>", "&apos;", "\u0301",  "<marker>", "the"};
    std::string text;
    for (auto count = random.below(12); count > 0; --count) text += parts[random.below(std::ssize(parts))];
    return text;
}

const std::vector<SentencePair> pairs{{"The man's hat is over there.", "Le chapeau de l'homme est là-bas."},
                                      {"The man arrives.", "L'homme arrive."}};

// The algorithm as its paper states it: recount every pair after every merge.
std::vector<Merge> merges_by_recounting(const TokenCounts& words, int wanted) {
    std::vector<Merge> merges;
    while (std::ssize(merges) < wanted) {
        const Bpe so_far(merges);
        std::map<std::pair<std::string, std::string>, std::int64_t> counts;
        for (const auto& [word, count] : words) {
            const Words pieces = so_far.split(word);
            for (std::size_t i = 0; i + 1 < pieces.size(); ++i) counts[{pieces[i], pieces[i + 1]}] += count;
        }
        const auto best = std::max_element(counts.begin(), counts.end(),
                                           [](const auto& a, const auto& b) { return a.second < b.second; });
        merges.push_back({best->first.first, best->first.second});
    }
    return merges;
}

}  // namespace

TEST_CASE("Unicode helpers") {
    CHECK(compose_accents("e\u0301te\u0301") == "été");
    CHECK(to_lower("ÉTÉ À Œ") == "été à œ");
    CHECK(trim("\u00A0 a b\u2028\r") == "a b");
    CHECK(find_invalid_utf8("été") == std::string::npos);
    for (const char* bad : {"a\xE9", "a\xC0\x80", "a\xED\xA0\x80", "a\xF0\x9F\x98"}) {
        CHECK(find_invalid_utf8(bad) == 1);
    }
}

TEST_CASE("a letter's marks are sorted thirty at a time, so that a huge pile costs little") {
    std::string acute, below;
    for (int i = 0; i < 30; ++i) {
        acute += "\u0301";
        below += "\u0323";
    }
    CHECK(compose_accents("q\u0301\u0323") == "q\u0323\u0301");
    CHECK(compose_accents("q" + acute + below) == "q" + acute + below);
}

TEST_CASE("the word tokeniser cuts where a reader would") {
    CHECK(tokenized("L'homme arrive (enfin).") == "L'￭ homme arrive (￭ enfin ￭) ￭.");
    CHECK(tokenized("là-bas, qu’il") == "là ￭-￭ bas ￭, qu’￭ il");
    CHECK(tokenized("The dog's bowl isn't here...") == "The dog ￭'s bowl isn ￭'t here ￭...");
    CHECK(tokenized("3,50 or 1.000.") == "3,50 or 1.000 ￭.");
    for (const char* text : {"Va !", "Va\u00A0!", "Va\u202F!", " Va\u2009 !\t"})
        CHECK(tokenized(text) == "Va !");
    CHECK(tokenize(" ").empty());
    CHECK_THROWS_WITH(tokenize("caf\xE9"), mentions("byte 4"));
}

TEST_CASE("the space tokeniser changes nothing but white space") {
    CHECK(split_at_spaces(" l&apos; E\u0301te ￭.\t") == Words{"l&apos;", "E\u0301te", "￭."});
}

TEST_CASE("any text survives tokenising, and BPE") {
    const Codec bpe = learn_codecs(pairs, {.tokenizer = "bpe"}).target;
    CHECK(bpe.decode(bpe.encode("l'Ω (日本)")) == "l'Ω (日本)");
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const std::string text = awkward_text(random), expected = single_spaced(compose_accents(text));
        CAPTURE(text);
        REQUIRE(detokenize(tokenize(text)) == expected);
        const Sentence ids = bpe.encode(text);
        REQUIRE(std::all_of(ids.begin(), ids.end(), [](TokenId id) { return id >= reserved_ids; }));
        REQUIRE(bpe.decode(ids) == expected);
        REQUIRE(bpe.word_indices(text).size() == ids.size());
    }
}

TEST_CASE("any BPE ids decode to one line of UTF-8 without the unknown word") {
    const Codec bpe = learn_codecs(pairs, {.tokenizer = "bpe"}).target;
    Random random(2);
    for (int i = 0; i < 500; ++i) {
        Sentence ids(10, unknown_id);
        for (int k = 1; k < 10; ++k) ids[k] = static_cast<TokenId>(random.below(bpe.vocabulary().size()));
        const std::string text = bpe.decode(ids);
        REQUIRE(find_invalid_utf8(text) == std::string::npos);
        REQUIRE(text.find_first_of("\n\r\t") == std::string::npos);
        REQUIRE(text.find("<unk>") == std::string::npos);
    }
}

TEST_CASE("BPE learns the merges that recounting finds") {
    TokenCounts words{{"aaaaa", 90}, {"ababab", 70}};
    for (const AlignedPair& pair : builtin_corpus("train", {.count = 30})) {
        for (const std::string& word : tokenize(pair.target)) ++words[word];
    }
    CHECK(learn_merges(words, 60) == merges_by_recounting(words, 60));
    CHECK(learn_merges({{"once", 1}}, 10).empty());
}

TEST_CASE("a vocabulary numbers the commonest words after the reserved ids") {
    const TokenCounts counts{{"b", 5}, {"a", 5}, {"c", 9}, {"rare", 1}, {"</s>", 50}};
    CHECK(shortlist(counts) == Words{"c", "a", "b", "rare"});
    CHECK(shortlist(counts, {.max_words = 2}) == Words{"c", "a"});
    const Vocabulary vocabulary(shortlist(counts, {.min_count = 2}));
    CHECK(vocabulary.tokens() == Words{"<pad>", "<unk>", "<s>", "</s>", "c", "a", "b"});
    CHECK(vocabulary.id("a") == 5);
    CHECK(vocabulary.id("rare") == unknown_id);
    CHECK_THROWS_WITH(vocabulary.token(7), mentions("id 7 is outside [0, 7)"));
    CHECK_THROWS_WITH(Vocabulary({"a", "a"}), mentions("repeats"));
}

TEST_CASE("every tokeniser's codec") {
    const CodecOptions options{.tokenizer = GENERATE("words", "space", "bpe")};
    const Codecs codecs = learn_codecs(pairs, options);

    SECTION("writes French as a person does") {
        Sentence ids = codecs.target.encode(pairs[0].target);
        ids.insert(ids.end(), {end_id, padding_id});
        CHECK(codecs.target.decode(ids) == pairs[0].target);
    }
    SECTION("takes the names of reserved ids as text") {
        const std::string text = "<s> </s> <pad>";
        for (const TokenId id : learn_codecs({{text, text}}, options).source.encode(text)) {
            CHECK((id == unknown_id || id >= reserved_ids));
        }
    }
    SECTION("lower-cases on request") {
        const Codec lower = learn_codecs(pairs, {.tokenizer = options.tokenizer, .lowercase = true}).target;
        CHECK(lower.decode(lower.encode("LE CHAPEAU EST LÀ-BAS.")) == "le chapeau est là-bas.");
        CHECK_THROWS_WITH(lower.encode("\xE9"), mentions("not UTF-8"));
    }
    SECTION("comes back from its metadata") {
        const Codecs loaded = codecs_from_metadata(to_metadata(codecs), options);
        CHECK(loaded.target.vocabulary() == codecs.target.vocabulary());
        CHECK(loaded.source.encode("Then the manor") == codecs.source.encode("Then the manor"));
    }
}

TEST_CASE("damaged codec metadata and bad options are refused by name") {
    const CodecOptions options{.tokenizer = "bpe"};
    const auto load_with = [&](const std::string& key, const std::string& value) {
        auto metadata = to_metadata(learn_codecs(pairs, options));
        metadata[key] = value;
        return codecs_from_metadata(metadata, options);
    };
    CHECK_THROWS_WITH(load_with("source_vocabulary", "[\"a\""),
                      mentions("source_vocabulary is not valid JSON"));
    CHECK_THROWS_WITH(load_with("source_vocabulary", std::string(100'000, '[')),
                      mentions("array of strings"));
    CHECK_THROWS_WITH(load_with("target_vocabulary", "[]"), mentions("must start with padding"));
    CHECK_THROWS_WITH(load_with("target_vocabulary", R"(["<pad>","<unk>","<s>","</s>"])"),
                      mentions("byte token"));
    CHECK_THROWS_WITH(load_with("bpe_merges", R"(["a b"])"), mentions("merge 1"));
    CHECK_THROWS_WITH(codecs_from_metadata({}, {}), mentions("no source_vocabulary"));
    CHECK_THROWS_WITH(learn_codecs(pairs, {.tokenizer = "letters"}),
                      mentions("words, bpe, shared-bpe or space"));
}
