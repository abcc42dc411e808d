// Test sets in markup, other scripts and the length limit, through the commands.
#include <fmt/format.h>

#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

const std::string walk = "我今天早上和两个老朋友在车站旁边的小公园里散步了很久。";
const std::string walk_in_english =
    "this morning i took a long walk with two old friends in the small park next to the station.";
const std::string turkish = "I live in Istanbul now.\tBen şimdi İstanbul şehrinde yaşıyorum.\n";

// It knows three pairs by heart. The answer to "Go" is longer than search allows.
std::string polyglot() {
    static const Scratch scratch;
    const std::string folder = scratch.path("run");
    if (std::filesystem::exists(folder)) return folder;
    const std::string pairs =
        walk + "\t" + walk_in_english + "\n" + turkish + "Go\ta b c d e f g h i j k l m n o p\n";
    const Outcome trained = run_shell(fmt::format(
        "\"$HEED\" train --train {} --out {} --lowercase --min-count 1 --valid none --dropout 0 "
        "--label-smoothing 0 "
        "--rate 0.02 --max-steps 200 --embedding 24 --hidden 32 --maxout 16 --alignment 16 --threads 1",
        scratch.write("pairs.tsv", pairs), folder));
    REQUIRE(trained.status == 0);
    return folder;
}

}  // namespace

TEST_CASE("text without spaces is translated to its end") {
    const Outcome outcome = run_heed({"translate", polyglot()}, walk);
    CHECK(outcome.out == walk_in_english + "\n");
    CHECK(outcome.err.empty());
}

TEST_CASE("a lower-casing model that knows its Turkish scores 100") {
    CHECK_THAT(lines_of(run_heed({"evaluate", polyglot(), "-"}, turkish).out).at(2), mentions("100.00"));
}

TEST_CASE("every command reports a translation that was cut short") {
    const Scratch scratch;
    const std::string pairs = scratch.write("a.tsv", "en\ttr\n" + turkish + "Go\ta b c\n");
    const std::string cut = ": the translation reached the length limit";
    CHECK_THAT(run_heed({"translate", polyglot()}, "\nGo\n").err, mentions("standard input, line 2" + cut));
    CHECK_THAT(run_heed({"align", polyglot()}, "\nGo\n").err, mentions("standard input, line 2" + cut));
    CHECK_THAT(run_heed({"evaluate", polyglot(), pairs}).err, mentions("a.tsv, line 3" + cut));
    CHECK_THAT(run_heed({"report", polyglot(), "--test", pairs, "--out", scratch.path("a.html")}).err,
               mentions("a.tsv, line 3" + cut));
}

TEST_CASE("an over-long sentence is named by its line, and align goes on") {
    std::string endless;
    for (int i = 0; i < 1001; ++i) endless += "a ";
    const Outcome evaluated =
        run_heed({"evaluate", polyglot(), "-"}, "en\tfr\n\nGo\ta\n" + endless + "\tb\n");
    CHECK_THAT(evaluated.err, mentions("standard input, line 4: 1001 tokens"));
    CHECK(evaluated.status == 1);

    const Outcome aligned = run_heed({"align", polyglot(), "--format", "links"}, endless + "\n\xFF\nGo\ta\n");
    CHECK(aligned.out == "\n\n0-0\n");
    CHECK_THAT(aligned.err, mentions("line 1: 1001 tokens") && mentions("line 2: byte 1"));
    CHECK(aligned.status == 1);
}

TEST_CASE("translate and bleu read test sets in markup") {
    const Scratch scratch;
    const std::string source =
        "<srcset>\n<doc>\n<seg id=\"1\">I live in Istanbul now.</seg>\n</doc>\n</srcset>\n";
    const std::string reference = scratch.write(
        "ref.sgm",
        "<refset>\n<doc>\n<seg id=\"1\">Ben şimdi İstanbul şehrinde yaşıyorum.</seg>\n</doc>\n</refset>\n");
    const Outcome translated = run_heed({"translate", polyglot()}, source);
    CHECK_THAT(run_heed({"bleu", reference, "--lowercase"}, translated.out).out,
               mentions("= 100.00") && mentions("ref_len = 6"));
}

TEST_CASE("translate and bleu refuse a table, and their advice works") {
    const Scratch scratch;
    const std::string table = scratch.write("x.tsv", turkish + turkish);
    for (const Outcome& refused :
         {run_heed({"bleu", table}, "a\nb\n"), run_heed({"translate", polyglot(), "--input", table}),
          run_heed({"translate", polyglot()}, turkish + turkish)}) {
        CHECK(refused.status == 1);
        CHECK(refused.out.empty());
        CHECK_THAT(refused.err, mentions("is a table"));
    }
    const Outcome scored =
        run_shell(fmt::format("\"$HEED\" data {0} --print | cut -f2 > {1}; cut -f2 {0} | \"$HEED\" bleu {1}",
                              table, scratch.path("x.tr")));
    CHECK_THAT(scored.out, mentions("= 100.00"));
}

TEST_CASE("bleu pairs segments by document and id") {
    const Scratch scratch;
    const std::string a = "<doc docid=a><seg id=1>Le chat noir dort.</seg></doc>",
                      b = "<doc docid=b><seg id=1>Nous allons au marché.</seg></doc>";
    const std::string reference = scratch.write("ref.sgm", "<refset>" + b + a + "</refset>");
    CHECK_THAT(run_heed({"bleu", reference}, "<tstset>" + a + b + "</tstset>").out, mentions("= 100.00"));
}

TEST_CASE("bleu suggests a tokeniser for Chinese") {
    const Scratch scratch;
    const std::string reference = scratch.write("zh", walk);
    CHECK_THAT(run_heed({"bleu", reference}, walk).out, mentions("tok:zh"));
    const Outcome told = run_heed({"bleu", reference, "--tokenize", "zh"}, walk);
    CHECK_THAT(told.out, mentions("tok:zh") && mentions("= 100.00"));
    CHECK(told.err.empty());
}

TEST_CASE("a second corpus is read in the direction of the first", "[corpora]") {
    const Scratch scratch;
    const std::string forward = scratch.write("a.csv", "en,fr\nA cat.,Un chat.\nA dog.,Un chien.\n");
    const std::string backward = scratch.write("b.csv", "fr,en\nUn chat.,A cat.\n"),
                      out = scratch.path("run");
    CHECK_THAT(
        succeeds({"train", "--train", forward, "--valid", backward, "--max-steps", "1", "--out", out}).err,
        mentions("1 of the 1 validation pairs"));
    CHECK_THAT(succeeds({"evaluate", out, forward, "--train", backward}).out, mentions("1 of 2 test pairs"));
}
