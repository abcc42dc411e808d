// Files as people save them: each gives the clean pairs, or a message that names the cause.
#include "data/corpus.hpp"

#include "data/lines.hpp"
#include "data/sentences.hpp"
#include "data/tokenizer.hpp"
#include "tests/catch.hpp"
#include "tests/packing.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

using Pairs = std::vector<SentencePair>;

const Pairs clean{{"Yes, I do.", "Oui."}, {"\"Go,\" he said.", "Va ; vite !"}, {"Summer", "L'été"}};

// The rows of `clean` in three formats.
const std::string tsv = "Yes, I do.\tOui.\n\"Go,\" he said.\tVa ; vite !\nSummer\tL'été\n";
const std::string csv = "\"Yes, I do.\",Oui.\n\"\"\"Go,\"\" he said.\",Va ; vite !\nSummer,L'été\n";
const std::string jsonl = R"({"en": "Yes, I do.", "fr": "Oui."})"
                          "\n"
                          R"({"fr": "Va ; vite !", "en": "\"Go,\" he said."})"
                          "\n"
                          R"({"EN": "Summer", "fr": "L'\u00e9t\u00e9"})"
                          "\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

// `before` and `after` go around every line.
std::string each_line(const std::string& before, const std::string& text, const std::string& after) {
    return before + replaced(text.substr(0, text.size() - 1), "\n", after + "\n" + before) + after + "\n";
}

std::string gzipped(const std::string& text) { return compressed("gzip", text); }

Corpus table(const std::string& name, const std::string& text, const ReadOptions& options = {}) {
    return read_corpus({Scratch().write(name, text)}, options);
}

Corpus parallel(const std::string& source, const std::string& target, const ReadOptions& options = {}) {
    const Scratch scratch;
    return read_corpus({scratch.write("a.en", source), scratch.write("a.fr", target)}, options);
}

std::string notes(const Corpus& corpus) { return join_with_spaces(corpus.notes); }

// The same text as different editors and systems save it.
std::vector<std::string> savings(const std::string& text) {
    return {text,
            "\xEF\xBB\xBF" + text,
            replaced(text, "\n", "\r\n"),
            replaced(text, "\n", "\r\r\n"),
            text.substr(0, text.size() - 1),
            replaced(text, "é", "e\u0301"),
            "\n" + replaced(text, "\n", "\n \n"),
            gzipped(text),
            gzipped(text.substr(0, 9)) + gzipped(text.substr(9))};
}

}  // namespace

TEST_CASE("every format gives the same pairs however it was saved") {
    const std::string semicolons =
        "Yes, I do.;Oui.\n\"\"\"Go,\"\" he said.\";\"Va ; vite !\"\nSummer;L'été\n";
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.tsv", tsv},
        {"a.txt", each_line("", tsv, "\tCC-BY 2.0 (France) Attribution: somebody")},
        {"a.tsv", "English\tFrench\n" + tsv},
        {"a.tsv", "My sentences\n\nSOURCE\tTARGET\n" + tsv},
        {"a.tsv", "My sentences\n" + tsv},
        {"a.tsv", "id\teng\tfra\tlicence\n" + each_line("17\t", tsv, "\tMIT")},
        {"a.tsv", each_line("eng\t", tsv, "\t\t")},
        {"a.txt", replaced(tsv, "\t", " ||| ")},
        {"a.txt", replaced(replaced(tsv, "\"Go,\" he said.", R"("""Go,"" he said.")"), "\t", "|")},
        {"a.csv", "id,sourceLang,targetLang,sourceString,targetString\n" + each_line("1,en,fr-FR,", csv, "")},
        {"a.csv", "source,target,left,right\n" + each_line("eng_Latn,fra_Latn,", csv, "")},
        {"a.tsv", each_line("en\tfr\t", tsv, "")},
        {"a.tsv", each_line("pt-BR\tzh_CN\t", tsv, "")},
        {"a.tsv", "fr\tbam\n" + tsv},
        {"a.tsv", "WOL\tBAM\n" + tsv},
        {"a.tsv", "kab_Latn\tzgh_Tfng\n" + tsv},
        {"a.csv", "English,Bambara\n" + csv},
        {"a.json", "[" + replaced(jsonl, "}\n{", "},\n{") + "]\n"},
        {"a.jsonl", "[" + replaced(jsonl, "}\n{", "},{") + "]\n"},
        {"a.tsv", replaced(tsv, "\"Go,\" he said.", R"("""Go,"" he said.")")},
        {"A.CSV", csv},
        {"a.Csv.GZ", "English words/sentences,French words/sentences\n" + csv},
        {"a.csv", "Sentences, second edition\n,\nen,fr\n" + csv + ",\n"},
        {"a.csv", "0,1\n" + csv},
        {"a.csv", "Column1,Column2\n" + csv},
        {"a.csv", "en,sv\n" + csv},
        {"a.csv", ",question,answer\n" + each_line("4,", csv, "")},
        {"a.csv", semicolons},
        {"a.csv", "sep=;\nAnglais;Français\n" + semicolons},
        {"a.JSONL", jsonl},
        {"a", each_line(R"({"id": 1, "tags": ["en"], "translation": )", jsonl, "}")}};
    for (const auto& [name, text] : files) {
        for (const std::string& saved : savings(text)) {
            CAPTURE(name, text, saved);
            CHECK(table(name, saved).pairs == clean);
        }
    }
}

TEST_CASE("parallel files give the same pairs however they were saved") {
    const std::string header = GENERATE("", "en\n");
    const auto sources = savings(header + "Yes, I do.\n\"Go,\" he said.\nSummer\n");
    const auto targets = savings(replaced(header, "en", "fr") + "Oui.\nVa ; vite !\nL'été\n");
    for (std::size_t i = 0; i < sources.size(); ++i) CHECK(parallel(sources[i], targets[i]).pairs == clean);
    CHECK(parallel(sources[0], targets[2] + "\n\n").pairs == clean);
}

TEST_CASE("a header is reported, and can be overruled") {
    CHECK_THAT(notes(table("a.tsv", "en\tfr\n" + tsv)), mentions("line 1 is a header"));
    CHECK_THAT(notes(table("a.tsv", "Mine\nen\tfr\n" + tsv)), mentions("line 1 is a title"));
    CHECK(table("a.tsv", "en\tfr\n" + tsv, {.header = Header::absent}).pairs[0] == SentencePair{"en", "fr"});
    CHECK(table("a.tsv", "left\tright\n" + tsv, {.header = Header::present}).pairs == clean);
    CHECK(table("a.tsv", "English\tAnglais\n" + tsv).pairs.size() == 4);
    CHECK(table("a.tsv", "en\tfr\n" + tsv + "en\tfr\n" + tsv).pairs.size() == 6);
    CHECK(parallel("fr\nOui.\n", "bam\nAwo.\n").pairs.size() == 1);
    CHECK(parallel("en\na\n", "fr\nb\n", {.header = Header::absent}).pairs.size() == 2);
}

TEST_CASE("columns are picked by name or number") {
    const std::string three = "de,en,fr\nJa,Yes,Oui\n";
    CHECK(table("a.csv", three).pairs == Pairs{{"Yes", "Oui"}});
    CHECK(table("a.csv", "targetString,sourceString\nOui,Yes\n").pairs == Pairs{{"Yes", "Oui"}});
    CHECK(table("a.csv", "fr,en\nOui,Yes\n").pairs == Pairs{{"Yes", "Oui"}});
    CHECK(table("a.csv", three, {.columns = {"FR", "1"}}).pairs == Pairs{{"Oui", "Ja"}});
    CHECK(table("a.tsv", tsv, {.columns = {"2", "1"}}).pairs[2] == SentencePair{"L'été", "Summer"});
    CHECK(table("a.jsonl", R"({"translation": {"en": "a", "fr": "b"}})", {.columns = {"fr", "en"}}).pairs ==
          Pairs{{"b", "a"}});
    CHECK_THROWS_WITH(table("a.csv", three, {.columns = {"en", "es"}}),
                      mentions(R"(1 "de", 2 "en", 3 "fr")"));
    CHECK_THROWS_WITH(table("a.csv", three, {.columns = {"en", "2"}}), mentions("one column twice"));
    CHECK_THROWS_WITH(table("a.csv", three, {.columns = {"0", "1"}}), mentions("numbered from 1"));
}

TEST_CASE("an ambiguous file names the flag that settles it") {
    CHECK_THROWS_WITH(table("a.tsv", "One\tUn\tEins\nTwo\tDeux\tZwei\n"), mentions("--columns"));
    CHECK_THROWS_WITH(table("a.jsonl", R"({"a": "One", "b": "Un"})"), mentions("--columns"));
    CHECK_THROWS_WITH(table("a.csv", "a,b;c\nd;e,f\n"), mentions("--format semicolon-csv"));
    CHECK(table("a.csv", "a,b;c\n", {.format = TableFormat::semicolon_csv}).pairs == Pairs{{"a,b", "c"}});
    CHECK_THROWS_WITH(table("a.en", "One.\nTwo.\n"), mentions("the other language's file"));

    const std::string numbered = "1,un\n2,deux\n3,trois\n4,quatre\n";
    CHECK_THROWS_WITH(table("a.csv", "id,target\n" + numbered), mentions("--columns"));
    CHECK(table("a.csv", numbered, {.columns = {"1", "2"}}).pairs.size() == 4);
    CHECK_THROWS_WITH(table("a.tsv", "a\tCC0\nb\tCC0\nc\tCC0\nd\tCC0\n"), mentions("--columns"));
}

TEST_CASE("language codes are never sentences, and short words are not language codes") {
    CHECK_THROWS_WITH(table("a.tsv", "en\tOne.\nfr\tDeux.\nde\tDrei.\n"), mentions("--columns"));
    CHECK(table("a.tsv", "en\tde\tOne.\tEins.\nfr\ten\tDeux.\tTwo.\nde\tfr\tDrei.\tTrois.\n").pairs[0] ==
          SentencePair{"One.", "Eins."});
    CHECK(table("a.tsv", "he\til\ncat\tchat\nyes\toui\ngood night\tbonne nuit\n").pairs.size() == 4);
    CHECK(table("a.tsv", "Hi\tYo\n" + tsv).pairs.size() == 4);
    CHECK(table("a.tsv", "abc\tcba\nxy\tyx\nrst\ttsr\n").pairs.size() == 3);
    CHECK_THROWS_WITH(table("a.jsonl", R"({"source": "en", "target": "fr", "a": "One", "b": "Un"})"),
                      mentions("--columns"));
}

TEST_CASE("a key may name any language") {
    const std::string object = GENERATE(
        R"({"translation": {"fr": "a", "bam": "b"}})", R"({"id": 7, "wol": "a", "bam": "b"})",
        R"({"English": "a", "Bambara": "b"})", R"({"id": "7", "translation": {"kab": "a", "fr": "b"}})");
    CHECK(table("a.jsonl", object).pairs == Pairs{{"a", "b"}});
}

TEST_CASE("text separated by three bars has no quoting") {
    CHECK(table("a.txt", "\" stop ! \" ||| \" arrête ! \"\n").pairs ==
          Pairs{{"\" stop ! \"", "\" arrête ! \""}});
    const std::string bars = "\" a \" , b ||| c\nd | e ||| f\ng ||| h\n";
    CHECK(table("a.txt", bars).pairs == Pairs{{"\" a \" , b", "c"}, {"d | e", "f"}, {"g", "h"}});
    CHECK(table("a.txt", bars, {.columns = {"4", "1"}}).pairs[2] == SentencePair{"h", "g"});
    CHECK(table("a.txt", "\"a\"|b|||\nc|d|||\n").pairs == Pairs{{"a", "b"}, {"c", "d"}});
}

TEST_CASE("a table is refused where one side is needed") {
    const Scratch scratch;
    std::vector<std::string> decisions;
    for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
             {"a.txt", tsv},
             {"a.txt", tsv + each_line("", tsv, "\tCC0")},
             {"a.txt", replaced(tsv, "\t", " ||| ")},
             {"a.tsv", "Yes.\tOui.\n"},
             {"a.csv", csv},
             {"a.csv", "Yes.;Oui.\nNo.;Non.\n"},
             {"a.txt",
              "\xEF\xBB\xBF"
              "en,fr\n" +
                  csv},
             {"a.txt", jsonl},
             {"a.txt", "[\n" + replaced(jsonl, "}\n{", "},\n{") + "]\n"}}) {
        CAPTURE(name, text);
        const std::string path = scratch.write(name, text);
        CHECK_THROWS_WITH(read_corpus({path, path}), mentions(name + " is a table"));
        CHECK_THROWS_WITH(read_sentences(path, Side::reference, decisions), mentions("cut -f1"));
        CHECK_THROWS_WITH(SourceReader(path, true), mentions("is a table"));
    }
    CHECK_NOTHROW(SourceReader(Scratch().write("column.tsv", "Yes, I do.\nNo, never.\n"), true));
    CHECK_THROWS_WITH(parallel("a\nb\nc\n", tsv), mentions("a.fr is a table"));
    CHECK(parallel(tsv, tsv, {.revision = 0}).pairs[2].source == "Summer L'été");
}

TEST_CASE("sentences may hold commas, and a few may hold a tab") {
    CHECK(parallel("Yes, I do.\nNo, never.\n", "Oui, bien.\nNon, jamais.\n").pairs.size() == 2);
    CHECK(parallel("a\tb\nc\n", "\tx\n\ty\t\n").pairs == Pairs{{"a b", "x"}, {"c", "y"}});
    CHECK(parallel("a\tb\n", "x\n").pairs == Pairs{{"a b", "x"}});
}

TEST_CASE("later corpora are read in the direction of the first") {
    const Scratch scratch;
    const std::string en = scratch.write("a.en", "Yes.\n"), fr = scratch.write("a.fr", "Oui.\n");
    const Pairs from_french{{"Oui.", "Yes."}};
    std::vector<std::string> direction;
    CHECK(read_corpus({fr, en}, {}, &direction).pairs == from_french);
    for (const std::vector<std::string>& names : std::vector<std::vector<std::string>>{
             {en, fr},
             {fr, en},
             {scratch.write("b.csv", "French,English\nOui.,Yes.\n")},
             {scratch.write("b.jsonl", R"({"translation": {"en": "Yes.", "fr": "Oui."}})")},
             {scratch.write("unnamed.tsv", "Oui.\tYes.\n")}}) {
        CAPTURE(names);
        CHECK(read_corpus(names, {}, &direction).pairs == from_french);
    }
    CHECK(read_corpus({"builtin:valid"}, {}, &direction).pairs[0].source ==
          read_corpus({"builtin:valid"}).pairs[0].target);
    CHECK(read_corpus({en, fr}, {.revision = 0}, &direction).pairs == Pairs{{"Yes.", "Oui."}});
    CHECK_THROWS_WITH(read_corpus({scratch.write("c.csv", "en,de\nYes.,Ja.\n")}, {}, &direction),
                      mentions("it gives the languages"));

    direction.clear();
    read_corpus({scratch.write("d.csv", "wol,bam\nWaaw.,Awo.\n")}, {}, &direction);
    CHECK(read_corpus({scratch.write("e.csv", "bam,wol\nAwo.,Waaw.\n")}, {}, &direction).pairs ==
          Pairs{{"Waaw.", "Awo."}});
}

TEST_CASE("--columns swaps parallel files by language, but not by number") {
    CHECK(parallel("Yes.\n", "Oui.\n", {.columns = {"fr", "en"}}).pairs == Pairs{{"Oui.", "Yes."}});
    CHECK_THROWS_WITH(parallel("Yes.\n", "Oui.\n", {.columns = {"2", "1"}}), mentions("name the languages"));
    CHECK(parallel("Yes.\n", "Oui.\n", {.columns = {"2", "1"}, .revision = 0}).pairs ==
          Pairs{{"Yes.", "Oui."}});
}

TEST_CASE("ids are not sentences") {
    const std::string text =
        GENERATE("id,fr\n1,Bonne nuit.\n2,Le chat dort.\n", "Bonne nuit.,s-17\nLe chat dort.,s-4\n");
    CHECK_THROWS_WITH(table("a.csv", text), mentions("only one column of sentences"));
    CHECK(table("a.csv", text, {.columns = {"1", "2"}}).pairs.size() == 2);
    CHECK(table("a.csv", text, {.revision = 0}).pairs.size() == 2);
    CHECK(table("a.csv", "17,seventeen\n4,four\n").pairs[1] == SentencePair{"4", "four"});
}

TEST_CASE("text that spilt into a spreadsheet's empty columns is refused") {
    const std::string padded = "en,fr,,\n" + each_line("", csv, ",,");
    CHECK(table("a.csv", padded).pairs == clean);
    CHECK_THROWS_WITH(table("a.csv", padded + "Well, yes,Oui,\n"), mentions("line 5: 4 cells"));
    CHECK(table("a.csv", padded + "Well, yes,Oui,\n", {.revision = 0}).pairs.size() == 4);
}

TEST_CASE("a JSON array may be an object's only value") {
    const std::string array = "[" + replaced(jsonl, "}\n{", "},\n{") + "]";
    CHECK(table("a.json", "{\n  \"data\": " + array + "\n}\n").pairs == clean);
    CHECK_THROWS_WITH(table("a", "{\n\"data\": " + array + ",\n}"), mentions("more follows the end"));
    CHECK(table("a", replaced("{\"my rows\":" + array + "}", "\n", "")).pairs == clean);
    CHECK(table("a", replaced(jsonl, "{", R"({"tags": [{"a": 1}], )")).pairs == clean);
}

TEST_CASE("a JSON array has any size, and its faults have a place") {
    const std::string item = R"({"en": "a ], \"b\" }", "fr": "c\\"})";
    std::string array = "[" + item;
    while (array.size() < 3 * max_line_bytes) array += "," + item;
    CHECK(table("a", array + "]").pairs.back() == SentencePair{"a ], \"b\" }", "c\\"});
    CHECK(table("a", "[\n " + item + ",\n\n " + item + "\n]").lines == std::vector<std::int64_t>{2, 4});
    CHECK_THROWS_WITH(table("a", array), mentions("cut off"));
    CHECK_THROWS_WITH(table("a", array + "][]"), mentions("more follows"));
    CHECK_THROWS_WITH(table("a", "[" + item + ",\n7]"), mentions("line 2, item 2: expected a JSON object"));
    CHECK_THROWS_WITH(table("a", "[" + item + ",\n\"\xE9\"]"),
                      mentions("line 2: byte 2") && mentions("iconv"));
    CHECK_THROWS_WITH(table("a", R"([{"en": "a", "fr": ")" + std::string(max_line_bytes + 1, 'b') + "\"}]"),
                      mentions("a sentence is longer"));
}

TEST_CASE("nothing inside a sentence shifts one side against the other") {
    const std::string mark = GENERATE("\u2028", "\u2029", "\u0085", "\f", "\v", "\r");
    const Pairs expected{{"a b", "x"}, {"c", "y"}};
    CHECK(parallel("a" + mark + "b\nc\n", "x\ny\n").pairs == expected);
    CHECK(table("a.tsv", "a" + mark + "b\tx\nc\ty\n").pairs == expected);
    CHECK(table("a.csv", "a" + mark + "b,x\nc,y\n").pairs == expected);
    CHECK(table("a.csv", "\"a\r\nb\",x\r\nc,y\r\n").pairs == expected);
}

TEST_CASE("quotation marks in tab-separated text are text") {
    CHECK(table("a.tsv", "a\tb\nc\t\"d\ne\"\tf\n").pairs == Pairs{{"a", "b"}, {"c", "\"d"}, {"e\"", "f"}});
    CHECK(table("a.tsv", "\"Hi\"\t\"Salut\"\nGo\tVa\n").pairs[0].source == "\"Hi\"");
}

TEST_CASE("a pair with an empty side is dropped and counted, or keeps its place") {
    const Corpus corpus = parallel("a\n\nc\n\ne\n", "v\nw\n\u00A0\n\nz\n");
    CHECK(corpus.pairs == Pairs{{"a", "v"}, {"e", "z"}});
    CHECK(corpus.lines == std::vector<std::int64_t>{1, 5});
    CHECK(corpus.dropped.empty_source == 1);
    CHECK(corpus.dropped.empty_target == 1);
    CHECK(corpus.dropped.empty_row == 1);
    CHECK(table("a.tsv", "a\t\n\nb\tc\n", {.keep_empty = true}).pairs ==
          Pairs{{"a", ""}, {"", ""}, {"b", "c"}});
    CHECK(table("a.jsonl", jsonl + R"({"en": "a", "fr": null})").dropped.empty_target == 1);
}

TEST_CASE("a broken row is refused with its line") {
    CHECK_THROWS_WITH(table("a.tsv", tsv + "no tab\n"), mentions("a.tsv, line 4: only 1 of"));
    CHECK_THROWS_WITH(table("a.tsv", tsv + "a\tb\tc\n"), mentions("line 4: 3 cells"));
    CHECK_THROWS_WITH(table("a.csv", csv + "\"open,b\nc,d\n"), mentions("line 4: cell 1 opens"));
    CHECK_THROWS_WITH(table("a.csv", "en,fr,\n" + each_line("", csv, ",") + "Well, yes,Oui,\n"),
                      mentions("line 5: 4 cells"));
    const std::string credited = each_line("", tsv, "\tCC0");
    CHECK_THROWS_WITH(table("a.tsv", credited + "a\tb\tc\tCC0\n"), mentions("line 4: 4 cells"));
    CHECK_THROWS_WITH(table("a.tsv", credited + "a\tCC0\n"), mentions("line 4: only 2 of"));
    CHECK_THROWS_WITH(table("a.jsonl", jsonl + R"({"en": "a", "fr)"), mentions("line 4: not valid JSON"));
    CHECK_THROWS_WITH(table("a.jsonl", jsonl + R"({"en": "a"})"),
                      mentions(R"(line 4: the key "fr" is missing)"));
    CHECK_THROWS_WITH(table("a.jsonl", jsonl + R"({"en": "a", "fr": ["b"]})"), mentions("is not text"));
}

TEST_CASE("an unreadable file is refused by name") {
    CHECK_THROWS_WITH(read_corpus({"no-such.tsv"}), mentions("cannot open no-such.tsv"));
    CHECK_THROWS_WITH(read_corpus({std::string(300, 'a')}), mentions("cannot open aaa"));
    CHECK_THROWS_WITH(read_corpus({Scratch().path("")}), mentions("Is a directory"));
    CHECK_THROWS_WITH(table("a.tsv", ""), mentions("a.tsv: the corpus is empty"));
    CHECK_THROWS_WITH(table("a.csv", "en,fr\n"), mentions("the corpus is empty"));
    CHECK_THROWS_WITH(parallel("a\nb\nc\n", "x\ny\n"), mentions("a.en has 3 lines but"));
    CHECK_THROWS_WITH(table("a.tsv", "a\tb\nc\tcaf\xE9\n"),
                      mentions("a.tsv, line 2: byte 6") && mentions("iconv"));
    CHECK_THROWS_WITH(table("a.tsv", std::string("\xFF\xFEx\0\n\0", 6)), mentions("iconv -f UTF-16"));
    CHECK_THROWS_WITH(table("a.tsv", replaced(tsv, "\n", "\r")), mentions("carriage returns alone"));
    CHECK_THROWS_WITH(table("a.xlsx", "PK\3\4..."), mentions("workbook"));

    std::string bytes = gzipped(tsv);
    for (std::size_t size = 2; size < bytes.size(); ++size) {
        CHECK_THROWS_WITH(table("a.gz", bytes.substr(0, size)), mentions("a.gz: the gzip data is cut off"));
    }
    ++bytes[bytes.size() - 6];  // in the checksum
    CHECK_THROWS_WITH(table("a.gz", bytes), mentions("damaged"));
}

TEST_CASE("input past a limit is refused") {
    const std::string longest(max_line_bytes, 'a');
    CHECK(parallel(longest + "\r\n", "b\n").pairs[0].source == longest);
    CHECK_THROWS_WITH(parallel(longest + "a\n", "b\n"), mentions("line 1: longer than the limit"));
    CHECK_THROWS_WITH(table("a.jsonl", "{\"a\":" + std::string(50'000, '[')), mentions("nested deeper"));
    CHECK_THROWS_WITH(table("a.jsonl", "{\"" + std::string(1001, 'k') + "\": 1}"),
                      mentions("a key is longer"));
    CHECK_THROWS_WITH(table("a.csv", csv + "a" + std::string(20'000, ',')),
                      mentions("limit of 20000 columns"));

    const Scratch scratch;
    std::filesystem::resize_file(scratch.write("huge.tsv", ""), max_corpus_bytes + 1);  // sparse
    CHECK_THROWS_WITH(read_corpus({scratch.path("huge.tsv")}), mentions("huge.tsv: more than the limit"));
}

TEST_CASE("a line reader reads on after a bad line") {
    const Scratch scratch;
    LineReader reader(
        scratch.write("a", "one\n" + std::string(300'000, 'x') + "\n\xFF\n\ne\u0301\u2028\r\n"));
    CHECK(reader.next() == "one");
    CHECK_THROWS_AS(reader.next(), BadLine);
    CHECK_THROWS_AS(reader.next(), BadLine);
    CHECK(reader.next() == "");
    CHECK(reader.next() == "e\u0301\u2028");
    CHECK(reader.line_number() == 5);
    CHECK_FALSE(reader.next().has_value());
}
