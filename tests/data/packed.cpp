// Compressed files and archives.
#include "data/corpus.hpp"
#include "data/lines.hpp"
#include "tests/catch.hpp"
#include "tests/packing.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

using Pairs = std::vector<SentencePair>;

const Pairs clean{{"Good night.", "Bonne nuit."}, {"Summer", "L'été"}};
const std::string tsv = "Good night.\tBonne nuit.\nSummer\tL'été\n";
const std::string english = "Good night.\nSummer\n", french = "Bonne nuit.\nL'été\n";

Pairs pairs_in(const std::string& bytes, const ReadOptions& options = {}) {
    return read_corpus({Scratch().write("download", bytes)}, options).pairs;
}

}  // namespace

TEST_CASE("every compression gives the same pairs, and notices damage") {
    const std::string kind = GENERATE("gzip", "xz", "bzip2", "zstd");
    const std::string bytes = compressed(kind, tsv);
    CAPTURE(kind);
    CHECK(pairs_in(bytes) == clean);
    CHECK(pairs_in(compressed(kind, tsv.substr(0, 9)) + compressed(kind, tsv.substr(9))) == clean);
    CHECK(read_lines(Scratch().write("a", compressed(kind, english))).size() == 2);
    CHECK_THROWS_WITH(pairs_in(compressed(kind, "")), mentions("the corpus is empty"));

    CHECK_THROWS_WITH(pairs_in(bytes + "Yes.\tOui.\n"), mentions("damaged"));
    CHECK_THROWS_WITH(pairs_in(bytes + "Y"), mentions("damaged"));
    for (std::size_t size = 14; size < bytes.size(); ++size) {
        CAPTURE(size);
        CHECK_THROWS_WITH(pairs_in(bytes.substr(0, size)), mentions("cut off"));
    }
    CHECK_THROWS_WITH(pairs_in(compressed(kind, bytes)), mentions("is compressed"));
}

TEST_CASE("zeros may pad a gzip file") {
    const std::string padded = compressed("gzip", tsv) + std::string(100'000, '\0');
    CHECK(pairs_in(padded) == clean);
    CHECK(pairs_in(padded + padded).size() == 4);
    CHECK_THROWS_WITH(pairs_in(padded + "Yes.\tOui.\n"), mentions("damaged"));
}

TEST_CASE("an archive gives its one corpus") {
    const std::vector<Members> archives{
        {{"pairs.tsv", tsv}},
        {{"./citations.tsv", tsv}, {"CITATION.cff", "a"}, {"LICENSE-MIT", "b"}},
        {{"c/pairs.tsv", tsv},
         {"c/Thumbs.db", "a"},
         {"c/desktop.ini", "b"},
         {"c/~$pairs.tsv", "c"},
         {"c/pairs.tsv~", "d"},
         {"c/.git/config", "e"},
         {"$RECYCLE.BIN/a", "f"}},
        {{"_about.txt", "Sentences"}, {"fra.txt", tsv}},
        {{"README", "a"},
         {"LICENSE", "b"},
         {"Books.en-fr.fr", french},
         {"Books.en-fr.en", english},
         {"Books.en-fr.ids", "1\t2\n"},
         {"Books.en-fr.xml", "<cesAlign/>"}},
        {{"data/", ""},
         {"data/en.txt", english},
         {"data/fr.txt", french},
         {"data/.DS_Store", "a"},
         {"__MACOSX/data/._en.txt", "b"}},
        {{"v7.fr-en.fr.gz", compressed("gzip", french)}, {"v7.fr-en.en.gz", compressed("gzip", english)}},
        {{"a.wol-bam.bam", french}, {"a.wol-bam.wol", english}},
        {{"a.en-pt_BR.pt_BR", french}, {"a.en-pt_BR.en", english}},
        {{"été.target", french}, {"été.source", english}},
        {{"test-ref.fr.sgm", "<refset><seg>Bonne nuit.</seg><seg>L'été</seg></refset>"},
         {"test-src.en.sgm", "<srcset><seg>Good night.</seg><seg>Summer</seg></srcset>"}}};
    for (const Members& members : archives) {
        CAPTURE(members[0].first);
        CHECK(pairs_in(packed("zip", "", members)) == clean);
        for (const char* kind : {"", "gzip", "xz"}) CHECK(pairs_in(packed("gnutar", kind, members)) == clean);
    }
    CHECK(pairs_in(packed("zip", "", archives[4]), {.columns = {"fr", "en"}})[1].target == "Summer");
}

TEST_CASE("an archive that is not one sound corpus is refused") {
    const auto zipped = [](const Members& members) { return pairs_in(packed("zip", "", members)); };
    CHECK_THROWS_WITH(zipped({{"README.md", tsv}}), mentions("holds no corpus"));
    CHECK_THROWS_WITH(zipped({{"train.tsv", tsv}, {"test.tsv", tsv}}),
                      mentions(R"(1 "test.tsv", 2 "train.tsv")"));
    const Members two{{"citations.tsv", "a\tb\n"}, {"phrases.tsv", tsv}};
    CHECK_THROWS_WITH(zipped(two), mentions("more than one corpus"));
    CHECK(pairs_in(packed("zip", "", two), {.revision = 0}) == clean);
    CHECK_THROWS_WITH(zipped({{"dev.en", english}, {"tst.en", english}}), mentions("more than one corpus"));
    CHECK_THROWS_WITH(zipped({{"train.en", english}, {"test.fr", french}}), mentions("more than one corpus"));
    CHECK_THROWS_WITH(zipped({{"a.en", english}, {"a.fr", "caf\xE9\n"}}), mentions("download/a.fr, line 1"));
    CHECK_THROWS_WITH(zipped({{"a.zip", packed("zip", "", {{"a.tsv", tsv}})}}), mentions("an archive"));
    CHECK_THROWS_WITH(zipped({{"[Content_Types].xml", "<Types/>"}}), mentions("workbook"));
    CHECK_THROWS_WITH(zipped(Members(1001, {"README", ""})), mentions("limit of 1000 files"));

    std::string zip = packed("zip", "", {{"a.tsv", tsv}});
    CHECK_THROWS_WITH(pairs_in(zip.substr(0, zip.size() - 30)), mentions("cut off"));
    ++zip[zip.find("PK\1\2") + 16];  // the checksum
    CHECK_THROWS_WITH(pairs_in(zip), mentions("damaged"));

    std::string tar = packed("gnutar", "gzip", {{"a.tsv", tsv}, {"README", std::string(200'000, 'a')}});
    ++tar[tar.size() - 6];
    CHECK_THROWS_WITH(pairs_in(tar), mentions("damaged"));
}

TEST_CASE("the limits hold after decompression") {
    CHECK_THROWS_WITH(pairs_in(compressed("zstd", std::string(1'000'000, 'a'))),
                      mentions("line 1: longer than"));

    const std::string megabyte = compressed("zstd", std::string(1'000'000, ' '));
    std::string bomb = compressed("zstd", "[{\"en\": ");
    for (int i = 0; i < 5000; ++i) bomb += megabyte;
    CHECK_THROWS_WITH(pairs_in(bomb), mentions("limit of 200 times its size"));
}
