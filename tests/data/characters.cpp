// The character tokeniser.
#include "data/characters.hpp"

#include "tests/catch.hpp"

using namespace heed;
using namespace std::string_literals;

TEST_CASE("characters are numbered from 0, in code-point order") {
    // [characters]
    const Characters characters("été\nun thé");
    CHECK(characters.alphabet() == "\n hntué");
    CHECK(characters.encode("thé\n") == Sentence{4, 2, 6, 0});
    CHECK(characters.decode({3, 5, 4}) == "nut");
    // [/characters]
    CHECK(characters.size() == 7);
    CHECK(characters.encode("").empty());
}

TEST_CASE("any UTF-8 comes back as it was, and the alphabet makes the same tokeniser") {
    const std::string text = "\uFEFF  Two\t\tlines\r\n\ne\u0301 é 日本 😀 \uFFFD\u2028</s>\0 \n"s;
    const Characters characters(text), again(characters.alphabet());
    CHECK(characters.decode(characters.encode(text)) == text);
    CHECK(again.size() == characters.size());
    CHECK(again.encode(text) == characters.encode(text));
}

TEST_CASE("the character tokeniser names what it refuses, and the line") {
    const Characters characters("ac\n");
    CHECK_THROWS_WITH(characters.encode("a\nc\naé"), mentions("line 3 has 'é' (U+00E9)"));
    CHECK_THROWS_WITH(characters.encode("b\n"), mentions("line 1 has 'b' (U+0062)"));
    CHECK_THROWS_WITH(characters.encode("a\r\n"), mentions("line 1 has U+000D,"));
    CHECK_THROWS_WITH(Characters("a").encode("a\n"), mentions("line 1 has U+000A,"));
    CHECK_THROWS_WITH(characters.encode("a\n\xE9"), mentions("line 2 has the byte 0xE9"));
    CHECK_THROWS_WITH(Characters("\n\n\xC3"), mentions("line 3 has the byte 0xC3"));
    CHECK_THROWS_WITH(Characters(""), mentions("empty"));
    CHECK_THROWS_WITH(characters.decode({3}), mentions("id 3 is outside [0, 3)"));
    CHECK_THROWS_WITH(characters.decode({-1}), mentions("id -1"));
}
