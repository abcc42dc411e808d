#include "models/unknown_words.hpp"

#include "tests/catch.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

// The translation `target`, of which every token attends to the next of `positions`, with its unknown words
// replaced.
std::string replaced(const std::string& source, const std::string& target,
                     const std::vector<Index>& positions, const CodecOptions& options = {},
                     const Dictionary& dictionary = {}) {
    const Codecs codecs = learn_codecs({{"we see (it), now.", "nous voyons (l'ami), ici."}}, options);
    Hypothesis hypothesis{.words = codecs.target.encode(target)};
    const Index rows = std::ssize(hypothesis.words) + 1,
                columns = std::ssize(codecs.source.encode(source)) + 1;
    hypothesis.attention = Tensor::zeros({rows, columns});
    for (Index i = 0; i + 1 < rows; ++i) {
        for (Index j = 0; j < columns; ++j)
            hypothesis.attention.set({i, j}, 0.5 / (1 + std::abs(j - positions.at(i))));
    }
    return replace_unknown_words(codecs, source, hypothesis, dictionary);
}

Dictionary dictionary_of(const std::string& text, const std::string& name = "words.txt") {
    const Scratch scratch;
    return read_dictionary(scratch.write(name, text));
}

}  // namespace

TEST_CASE("an unknown word becomes the source word attended to, as it was written") {
    CHECK(replaced("Ada sees Zoë.", "X voyons X.", {2, 1, 0, 3}) == "Zoë voyons Ada.");
    CHECK(replaced("we see McCoy.", "nous voyons X.", {0, 1, 2, 3}, {.lowercase = true}) ==
          "nous voyons McCoy.");
    CHECK(replaced("we see </s> ￭x", "nous X X", {0, 2, 3}, {.tokenizer = "space"}) == "nous </s> ￭x");
}

TEST_CASE("a copied word is spaced as its place in the translation requires") {
    CHECK(replaced("we see (Ada).", "nous voyons l'X, ici", {0, 1, 3, 3, 4, 4}) == "nous voyons l'Ada, ici");
    CHECK(replaced("we see 3.5%", "X X ici", {2, 3, 3}) == "3.5% ici");
    CHECK(replaced("O'Brien now", "X ici", {0, 2}) == "O'Brien ici");
    CHECK(replaced("O'Brien now", "X X ici", {0, 1, 2}) == "O'Brien ici");
}

TEST_CASE("</s> and known punctuation are not copied") {
    CHECK(replaced("we see Ada.", "X X", {3, 4}) == "Ada Ada");
}

TEST_CASE("a dictionary's entry takes the place of the copy") {
    const Dictionary dictionary{{"potato", "pomme de terre"}, {"Turkey", "Turquie"}, {"turkey", "dinde"}};
    CHECK(replaced("Potato Turkey turkey Ada", "(X), X X X", {0, 0, 0, 0, 1, 2, 3}, {}, dictionary) ==
          "(pomme de terre), Turquie dinde Ada");
}

TEST_CASE("replacement needs the attention of this very sentence") {
    const Codecs codecs = learn_codecs({{"a", "b"}});
    CHECK_THROWS_WITH(replace_unknown_words(codecs, "a", {.words = {unknown_id}}),
                      mentions("keep_attention"));
}

TEST_CASE("a dictionary means the same however it is typed") {
    const Dictionary expected{{"dog", "chien"}, {"potato", "pomme de terre"}, {"summer", "été"}};
    const std::string text = GENERATE(
        "dog chien\npotato pomme de terre\ndog cabot\nsummer   e\u0301te\u0301",
        "\xEF\xBB\xBF"
        "dog\tchien\r\n\r\npotato\tpomme de terre\r\nsummer\tété\r\n",
        "My words\nEnglish;French\ndog;chien\npotato;pomme de terre\nsummer;été\n",
        "\"dog\",\"chien\"\n\"potato\",\"pomme de terre\"\n\"summer\",\"été\"\n",
        "dog, chien\npotato, pomme de terre\nsummer, été\n",
        "dog ; chien\npotato ; pomme de terre\nsummer ; été\n",
        "dog=chien\npotato=pomme de terre\nsummer=été\n",
        "# my words\nen fr\ndog = chien\npotato: pomme de terre\nsummer -> été\nice cream = glace\n");
    CAPTURE(text);
    CHECK(dictionary_of(text) == expected);
}

TEST_CASE("what is said of a dictionary advises none of a corpus's flags") {
    const Scratch scratch;
    std::vector<std::string> notes;
    read_dictionary(scratch.write("words.tsv", "id\ten\tfr\n1\t\"dog\"\tchien\n2\tcat\tchat\n"), &notes);
    CHECK(notes.size() == 3);  // the quotation marks, the header and the columns
    for (const std::string& note : notes) CHECK_THAT(note, !mentions("--"));
    for (const char* text : {"a,b;c\nd,e;f\n", "a\tb\nc\td\ne\tf\tg\n", "a,b\nc\n"}) {
        CHECK_THROWS_WITH(dictionary_of(text), mentions("words.txt") && !mentions("--"));
    }
}

TEST_CASE("a file that is no dictionary is refused by name") {
    CHECK_THROWS_WITH(dictionary_of("\n"), mentions("words.txt: the dictionary is empty"));
    CHECK_THROWS_WITH(dictionary_of("dog\ncat\n"), mentions("words.txt"));
    CHECK_THROWS_WITH(dictionary_of("dog chien 0.9\ndog le 1e-3\n"), mentions("end in numbers"));
    CHECK_THROWS_WITH(dictionary_of("dog\tchien\tnoun\nrun\tcourir\tverb\n"),
                      mentions("a dictionary has a word and its translation") && !mentions("--columns"));
    CHECK_THROWS_WITH(dictionary_of("A dog.\tUn chien.\n"), mentions("no line holds one word"));
}
