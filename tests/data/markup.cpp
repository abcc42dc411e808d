// TMX, and the test sets of WMT and IWSLT.
#include "data/corpus.hpp"
#include "data/sentences.hpp"
#include "tests/catch.hpp"
#include "tests/packing.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

using Pairs = std::vector<SentencePair>;
using Texts = std::vector<std::vector<std::string>>;

const Pairs clean{{"Good night.", "Bonne nuit."}, {"Tom & Ana", "L'été"}};

Corpus corpus_in(const std::string& text, const ReadOptions& options = {}) {
    return read_corpus({Scratch().write("a", text)}, options);
}

Corpus corpus_of_sides(const std::string& source, const std::string& target,
                       const ReadOptions& options = {}) {
    const Scratch scratch;
    return read_corpus({scratch.write("a", source), scratch.write("b", target)}, options);
}

Texts sentences_in(const std::string& text, Side side) {
    std::vector<std::string> notes;
    return read_sentences(Scratch().write("a", text), side, notes);
}

std::string variant(const std::string& code, const std::string& sentence) {
    return "<tuv xml:lang='" + code + "'><seg>" + sentence + "</seg></tuv>";
}

std::string memory(const std::vector<std::string>& units, const std::string& source = "*all*") {
    std::string text = "<tmx version='1.4'><header srclang='" + source + "'/><body>\n";
    for (const std::string& unit : units) text += "<tu>" + unit + "</tu>\n";
    return text + "</body></tmx>\n";
}

const std::string first = variant("en", "Good night.") + variant("fr", "Bonne nuit.");
const std::string plain_memory = memory({first, variant("en", "Tom &amp; Ana") + variant("fr", "L'été")});

const std::string test_set = R"(<?xml version='1.0' encoding='utf-8'?>
<dataset id="sample"><collection id="news">
<doc id="one" origlang="en">
  <src lang="en"><p><seg id="1">Good night.</seg>
                    <seg id="2">Tom &amp; Ana</seg></p></src>
  <ref lang="fr" translator="B"><p><seg id="1">Dors bien.</seg></p></ref>
  <ref lang="fr" translator="A"><p><seg id="2">L'été</seg><seg id="1">Bonne nuit.</seg></p></ref>
  <hyp lang="fr" system="mine"><p><seg id="1">Nuit.</seg><seg id="2">Tom</seg></p></hyp>
  <supplemental type="note"><p><seg id="1">Said at bedtime.</seg></p></supplemental>
</doc>
<doc id="two" testsuite="idioms"><src lang="en"><p><seg id="1">Break a leg.</seg></p></src></doc>
</collection></dataset>)";

}  // namespace

TEST_CASE("TMX gives the same pairs however a tool wrote it") {
    const std::string wide = [] {
        std::string bytes = "\xFF\xFE";
        for (const char c :
             memory({first, variant("en", "Tom &amp; Ana") + variant("fr", "L'&#233;t&#xE9;")})) {
            bytes += {c, '\0'};
        }
        return bytes;
    }();
    const std::vector<std::string> files{
        plain_memory,
        wide,
        compressed("gzip", plain_memory),
        packed("zip", "", {{"memory.tmx", plain_memory}}),
        "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!-- <a> -->\r\n<!DOCTYPE tmx SYSTEM 'tmx14.dtd'>" +
            plain_memory,
        "<?xml version='1.0' encoding='ISO-8859-1'?>" +
            memory({first, variant("en", "<![CDATA[Tom & Ana]]>") + variant("fr", "L'\xE9t\xE9")}),
        memory({first, variant("fr_FR", "L'été") + variant("EN-US", "Tom &amp;\n    Ana")}, "en-US"),
        memory({first,
                "<prop type='x'>no</prop><tuv lang='en'><note>no</note><seg>Tom &amp; Ana</seg></tuv>" +
                    variant("fr",
                            "<bpt i='1'>&lt;a <sub>no</sub></bpt>L'<hi>été</hi><ept i='1'>no</ept><ph/>")}),
        memory({first, variant("fr", "Seul."), variant("en", "Tom &amp; Ana") + variant("fr", "L'été")})};
    for (const std::string& file : files) {
        CAPTURE(file);
        CHECK(corpus_in(file).pairs == clean);
    }
    CHECK(corpus_in(files.back()).dropped.empty_source == 1);
    CHECK(corpus_in(files.back()).lines == std::vector<std::int64_t>{2, 4});
    CHECK(sentences_in(plain_memory, Side::reference) == Texts{{"Bonne nuit.", "L'été"}});
}

TEST_CASE("TMX's header or --columns chooses the languages") {
    CHECK(corpus_in(memory({first}, "fr")).pairs == Pairs{{"Bonne nuit.", "Good night."}});
    const std::string several =
        memory({first, variant("pt-BR", "trem") + variant("pt-PT", "comboio") + variant("en-GB", "train")});
    CHECK_THROWS_WITH(corpus_in(several), mentions(R"(1 "en", 2 "fr", 3 "pt-br", 4 "pt-pt")"));
    CHECK(corpus_in(several, {.columns = {"pt_PT", "en-GB"}}).pairs == Pairs{{"comboio", "train"}});
    CHECK_THROWS_WITH(corpus_in(memory({variant("en", "a")})), mentions("no sentences in two languages"));
}

TEST_CASE("a line break or tab in TMX parts words") {
    const std::string code =
        GENERATE("<ph type='lb'>&lt;br/&gt;</ph>", "<ph x='1' type='lb'/>", "<ph>\\tab </ph>",
                 "<ut>{\\line}</ut>", "<ph>&lt;BR&gt;</ph>", "<x ctype='x-tab'/>", "<ph>&#10;</ph>");
    const std::string text =
        memory({variant("en", "Name" + code + "Age") + variant("fr", "N<ph>&lt;b&gt;</ph>om" + code)});
    CHECK(corpus_in(text).pairs == Pairs{{"Name Age", "Nom"}});
    CHECK(corpus_in(text, {.revision = 0}).pairs == Pairs{{"NameAge", "Nom"}});
}

TEST_CASE("TMX keeps scripts apart, and the varieties that --columns names") {
    const auto two = [](const std::string& a, const std::string& b) {
        return memory({variant("en", "Book.") + variant(a, "A"), variant("en", "Book.") + variant(b, "B")});
    };
    CHECK(corpus_in(two("zh-Hans", "zh-Hant"), {.columns = {"en", "zh-Hans"}}).pairs ==
          Pairs{{"Book.", "A"}});
    CHECK(corpus_in(two("pt-BR", "pt-PT"), {.columns = {"en-US", "pt-PT"}}).pairs == Pairs{{"Book.", "B"}});
    CHECK(corpus_in(two("pt-BR", "pt-PT")).pairs.size() == 2);
    CHECK(corpus_in(two("zh-Hans", "zh-Hans"), {.columns = {"en", "zh"}}).pairs.size() == 2);
    CHECK_THROWS_WITH(corpus_in(two("sr-Latn", "sr-Cyrl")), mentions("choose two"));
    CHECK_THROWS_WITH(corpus_in(two("zh-CN", "zh-TW")), mentions("choose two"));
    CHECK(corpus_in(two("zh-Hans", "zh-Hant"), {.columns = {"en", "zh-Hans"}, .revision = 0}).pairs.size() ==
          2);
}

TEST_CASE("a second TMX file follows the first, whatever its header says") {
    const Scratch scratch;
    std::vector<std::string> direction;
    read_corpus({scratch.write("a", memory({first}, "en"))}, {}, &direction);
    const std::string from_french = scratch.write("b", memory({first}, "fr"));
    CHECK(read_corpus({from_french}, {}, &direction).pairs == Pairs{clean[0]});
    CHECK(read_corpus({from_french}, {.revision = 0}, &direction).pairs[0].source == "Bonne nuit.");
    CHECK(corpus_in(test_set, {.columns = {"fr", "en"}}).pairs[0].source == "Bonne nuit.");
    CHECK_THROWS_WITH(corpus_in(test_set, {.columns = {"2", "1"}}), mentions("name the languages"));
}

TEST_CASE("a whole corpus is not one of two parallel files") {
    for (const std::string& whole :
         {plain_memory, test_set, packed("zip", "", {{"a.en", "a\nb\n"}, {"a.fr", "c\nd\n"}})}) {
        CHECK_THROWS_WITH(corpus_of_sides(whole, whole), mentions("a is a whole corpus"));
        CHECK_THROWS_WITH(corpus_of_sides("a\nb\n", whole), mentions("b is a whole corpus"));
    }
    CHECK(corpus_of_sides(test_set, test_set, {.revision = 0}).pairs == clean);
    CHECK_THROWS_WITH(corpus_in(packed("zip", "", {{"de.tmx", plain_memory}, {"fr.tmx", plain_memory}})),
                      mentions("whole corpus"));
}

TEST_CASE("an encoding that is not read is named as the cause") {
    CHECK_THROWS_WITH(corpus_in("<?xml version='1.0' encoding='windows-1252'?>" + plain_memory),
                      mentions("iconv -f windows-1252"));
}

TEST_CASE("segments pair up by document and id") {
    const std::string source =
        "<srcset><doc docid=a><seg id=1>Good night.</seg></doc><doc docid=b><seg id=1>Tom & "
        "Ana</seg></doc></srcset>";
    const std::string target =
        "<refset><doc docid=b><seg id=1>L'été</seg></doc><doc docid=a><seg id=1>Bonne "
        "nuit.</seg></doc></refset>";
    CHECK(corpus_of_sides(source, target).pairs == clean);
    CHECK(corpus_of_sides(source, target, {.revision = 0}).pairs[0].target == "L'été");
}

TEST_CASE("a sentence whose references are all empty is skipped") {
    const std::string text =
        "<dataset><doc><src><seg id='1'>a</seg><seg id='2'>b</seg></src><ref><seg id='1'>x</seg><seg "
        "id='2'></seg></ref></doc></dataset>";
    CHECK(sentences_in(text, Side::source) == Texts{{"a"}});
    CHECK(sentences_in(text, Side::reference) == Texts{{"x"}});
}

TEST_CASE("faulty or hostile XML is refused with its line") {
    const auto with = [](const std::string& sentence) { return memory({first, variant("en", sentence)}); };
    CHECK_THROWS_WITH(corpus_in(with("Tom & Ana")), mentions("line 3: faulty XML"));
    CHECK_THROWS_WITH(corpus_in(plain_memory.substr(0, 150)), mentions("cut off"));
    CHECK_THROWS_WITH(corpus_in("<!DOCTYPE tmx [<!ENTITY a 'b'>]>" + with("&a;")),
                      mentions("never expanded"));
    CHECK_THROWS_WITH(corpus_in("<!DOCTYPE tmx SYSTEM 'a.dtd'>" + with("&nbsp;")),
                      mentions("entity \"nbsp\""));
    CHECK_THROWS_WITH(corpus_in(with(std::string(100'001, 'a'))), mentions("line 3: a sentence is longer"));
    CHECK_THROWS_WITH(corpus_in(with("<hi a='" + std::string(2'000'000, 'a'))), mentions("a tag is longer"));
    std::string deep = "<tmx>";
    for (int i = 0; i < 100; ++i) deep += "<a>";
    CHECK_THROWS_WITH(corpus_in(deep), mentions("nested deeper"));

    std::string one_line = memory(std::vector<std::string>(3000, first));
    std::erase(one_line, '\n');
    CHECK(corpus_in(one_line).pairs.size() == 3000);
}

TEST_CASE("WMT's XML holds a source, references and translations") {
    CHECK(corpus_in(test_set).pairs == clean);
    CHECK(sentences_in(test_set, Side::reference) == Texts{{"Bonne nuit.", "L'été"}, {"Dors bien.", ""}});
    CHECK(sentences_in(test_set, Side::translation) == Texts{{"Nuit.", "Tom"}});

    const Scratch scratch;
    SourceReader source(scratch.write("a.xml", test_set));
    CHECK(source.next() == "Good night.");
    CHECK(source.next() == "Tom & Ana");
    CHECK(source.line_number() == 5);
    CHECK_FALSE(source.next().has_value());
}

TEST_CASE("<seg> files are read with their bare & and <") {
    const std::string source =
        "<srcset setid=\"a\">\n<DOC docid=\"one\">\n<p>\n<seg id=\"1\">Good night.</seg>\n"
        "<seg id=2>Tom & Ana</SEG>\n</p>\n</DOC>\n</srcset>\n";
    const std::string target =
        "<?xml version='1.0'?>\n<mteval><refset><doc docid='one'><url>a&b</url>\n"
        "<title>Q & A</title><!-- <seg>no</seg> -->\n<seg id='1'> Bonne\n nuit. </seg>\n"
        "<seg id='2'>L&apos;&#233;t&#xe9;</seg></doc></refset></mteval>";
    const Corpus corpus = corpus_of_sides(source, target);
    CHECK(corpus.pairs == clean);
    CHECK(corpus.lines == std::vector<std::int64_t>{4, 5});
    CHECK(corpus.notes.empty());
    CHECK(corpus_of_sides(source, "Bonne nuit.\nL'été\n").pairs == clean);
    CHECK(sentences_in("<seg>1 < 2 &c; <b> &amp;lt;</seg><seg id='2'/>", Side::source) ==
          Texts{{"1 < 2 &c; <b> &lt;", ""}});
    CHECK(sentences_in("<refset><doc sysid=A><seg>a</seg></doc><doc sysid=B><seg>b</seg></doc></refset>",
                       Side::reference) == Texts{{"a"}, {"b"}});

    CHECK_THROWS_WITH(corpus_of_sides(source, "<seg id=7>a</seg><seg id=8>b</seg>"),
                      mentions("same test set?"));
    CHECK_THROWS_WITH(corpus_of_sides(source, "<seg>a</seg>"), mentions("has 2 sentences but"));
    CHECK_THROWS_WITH(corpus_in(source), mentions("only one side"));
    CHECK_THROWS_WITH(corpus_in(source.substr(0, source.find("</p>"))), mentions("cut off"));
    CHECK_THROWS_WITH(corpus_in("<srcset>\n<seg id=1>a\n<seg id=2>b</seg>"),
                      mentions("line 2: this <seg> is never closed"));
}

TEST_CASE("the tags before each of IWSLT's talks are not pairs") {
    const std::string tags = "<doc docid=\"1\">\n<url>a</url>\n<talkid>1</talkid>\n<title>A talk</title>\n";
    const Corpus corpus =
        corpus_of_sides(tags + "Good night.\nTom & Ana\n</doc>\n",
                        tags + "Bonne nuit.\nL'été\n<reviewer href=\"a\">B</reviewer>\n</doc>\n");
    CHECK(corpus.pairs == clean);
    CHECK(corpus.lines == std::vector<std::int64_t>{5, 6});
}

TEST_CASE("a sentence may start with a tag or a bracket") {
    CHECK(corpus_in("<b>Hi</b>\t<b>Salut</b>\n").pairs.size() == 1);
    CHECK(corpus_in("[Music]\t[Musique]\n").pairs.size() == 1);
    CHECK(sentences_in("<unk> said so\n\n", Side::reference) == Texts{{"<unk> said so", ""}});
}

TEST_CASE("formats that Heed does not read are named, with a way to convert them") {
    CHECK_THROWS_WITH(corpus_in("<?xml version='1.0'?><xliff version='1.2'/>"),
                      mentions("XLIFF") && mentions("xliff2po"));
    CHECK_THROWS_WITH(corpus_in("# French\nmsgid \"a\"\nmsgstr \"b\"\n"),
                      mentions(".po") && mentions("po2tmx"));
    CHECK_THROWS_WITH(corpus_in("PAR1\x15\x04"), mentions("Parquet") && mentions("pandas"));
    CHECK_THROWS_WITH(corpus_in("\xD0\xCF\x11\xE0\xA1"), mentions("workbook") && mentions("CSV"));
    CHECK_THROWS_WITH(corpus_in("<?xml version='1.0'?><cesAlign/>"), mentions("Moses or TMX"));
}
