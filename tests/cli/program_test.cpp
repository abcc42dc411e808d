// What holds for every subcommand, and heed bleu and heed data.
#include <iterator>
#include <set>

#include "data/unicode.hpp"
#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

using Words = std::vector<std::string>;

void check_refused(const Outcome& outcome, int status, const std::string& cause) {
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    CHECK(lines_of(outcome.err).size() == 1);
    CHECK_THAT(outcome.err, mentions(cause));
}

// From the end of `start` to `end`, or to the end of the text.
std::string between(const std::string& text, const std::string& start, const std::string& end) {
    const std::size_t first = text.find(start);
    REQUIRE(first != std::string::npos);
    const std::string rest = text.substr(first + start.size());
    return rest.substr(0, rest.find(end));
}

Words command_names() {
    Words names;
    for (const std::string& line : lines_of(between(run_heed({"--help"}).out, "Commands:\n", "\n\n"))) {
        names.push_back(between(line, "  ", " "));
    }
    return names;
}

// Without what differs between versions of CLI11: spacing, the headings' letter case and "Usage:".
std::string wording_of(const std::string& help) {
    std::string wording;
    std::istringstream words(help);
    for (std::string word; words >> word;) {
        if (word != "Usage:") wording += word.ends_with(':') ? heed::to_lower(word) : word;
    }
    return wording;
}

}  // namespace

TEST_CASE("docs/commands.md holds the help of every command, and each has an example") {
    const std::string page = contents_of(HEED_SOURCE_DIR "/docs/commands.md");
    REQUIRE(command_names().size() >= 5);
    for (const std::string& name : command_names()) {
        INFO("Run `python3 scripts/fill_help.py` to update the help of " << name);
        const Outcome help = run_heed({name, "--help"});
        CHECK(help.status == 0);
        CHECK_THAT(between(help.out, "\nExample", "\n\n"), mentions("heed " + name));
        CHECK(wording_of(between(page, "<!-- help: " + name + " -->\n```text\n", "```")) ==
              wording_of(help.out));
        for (const std::string& line : lines_of(help.out)) CHECK(line.size() <= 100);
    }
}

TEST_CASE("--version gives the version") { CHECK(run_heed({"--version"}).out == "heed " HEED_VERSION "\n"); }

TEST_CASE("a mistyped command is one line and status 2, before any file is opened") {
    check_refused(run_heed({"tranlsate"}), 2, "no command \"tranlsate\"");
    check_refused(run_heed({"translate"}), 2, "MODEL is required (see `heed translate --help`)");
    check_refused(run_heed({"translate", "absent", "--beam", "1001"}), 2, "from 1 to 1000");
    check_refused(run_heed({"translate", "absent", "--length-penalty", "nan"}), 2, "--length-penalty");
    check_refused(run_heed({"score", "absent", "a", "--threads", "-1"}), 2, "--threads");
    check_refused(run_heed({"data", "absent", "--seed", "2"}), 2, "--seed needs --split");
    CHECK(run_heed({}).status == 2);
}

TEST_CASE("a missing, foreign or unequal file is one line that names it, and status 1") {
    const Scratch scratch;
    const std::string two = scratch.write("two.en", "A cat.\nA dog.\n"),
                      one = scratch.write("one.fr", "Un chat.\n");
    check_refused(run_heed({"translate", "absent-run"}), 1, "absent-run");
    check_refused(run_heed({"translate", two}), 1, "two.en");
    check_refused(run_heed({"translate", small_model(), "--input", "absent.en"}), 1, "absent.en");
    check_refused(run_heed({"translate", small_model(), "--dictionary", "absent.txt"}), 1, "absent.txt");
    check_refused(run_heed({"bleu", "absent.fr"}), 1, "absent.fr");
    check_refused(run_heed({"data", "absent\n\x1B[2J.tsv"}), 1, "absent \uFFFD[2J.tsv");
    check_refused(run_heed({"data", two, one}), 1, "two.en has 2 lines but");
    check_refused(run_heed({"score", small_model(), two, one}), 1, "one.fr has 1");
}

TEST_CASE("a closed pipe ends quietly, even if the parent ignores the signal") {
    const Outcome outcome = run_shell(R"(trap '' PIPE; "$HEED" data builtin:test --print | head -n 1)");
    CHECK(lines_of(outcome.out).size() == 1);
    CHECK(outcome.err.empty());
}

TEST_CASE("a full disk on standard output is an error") {
    if (!std::filesystem::exists("/dev/full")) return;
    const std::string arguments = GENERATE(as<std::string>(), "--version", "data builtin:valid --print",
                                           "translate '" + small_model() + "'");
    check_refused(run_shell("\"$HEED\" " + arguments + " > /dev/full", "A cat.\n"), 1,
                  "cannot write to standard output: No space left");
}

TEST_CASE("bleu prints what sacreBLEU prints") {
    const Scratch scratch;
    const std::string first =
        scratch.write("1.fr", "Le chat dort sur le lit.\nIl pleut.\nNous partons demain matin, tôt.\n");
    const std::string second =
        scratch.write("2.fr", "Un chat dort sur un lit.\nLa pluie tombe.\nOn part demain.\n");
    const std::string translations = "le chat dort sur un lit.\n\nNous partons demain, tôt.\n";
    // The figures are those of sacreBLEU 2.6.0.
    CHECK(run_heed({"bleu", first}, translations).out ==
          "BLEU|nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:heed-" HEED_VERSION
          " = 25.28 "
          "92.3/63.6/33.3/7.1 (BP = 0.735 ratio = 0.765 hyp_len = 13 ref_len = 17)\n");
    CHECK_THAT(
        run_heed({"bleu", first, second, "--lowercase", "--tokenize", "none", "--json"}, translations).out,
        mentions("\"score\": 68.96") && mentions("nrefs:2|case:lc|eff:no|tok:none"));
}

TEST_CASE("bleu never drops a line") {
    const Scratch scratch;
    const std::string reference = scratch.write("a.fr", "Un chat.\n\nUn chien.\n");
    check_refused(run_heed({"bleu", reference}, "Un chat.\nUn chien.\n"), 1,
                  "standard input has 2 lines but");
    check_refused(run_heed({"bleu", reference}, "Un chat.\n\xFF\nUn chien.\n"), 1, "line 2");
    check_refused(run_heed({"bleu", scratch.write("empty.fr", "")}), 1, "empty.fr is empty");

    // An empty translation is scored, even at the end. Spare empty lines after the last change nothing.
    const std::string scored = run_heed({"bleu", reference}, "Un chat.\n\n\n").out;
    CHECK_THAT(scored, mentions("hyp_len = 3 ref_len = 6"));
    CHECK(run_heed({"bleu", reference}, "Un chat.\n\n\n\n \n").out == scored);
    CHECK(run_heed({"bleu", scratch.write("b.fr", contents_of(reference) + "\n\n")}, "Un chat.\n\n\n").out ==
          scored);
}

TEST_CASE("data prints the pairs, and tells standard error what it decided") {
    const Scratch scratch;
    const std::string table =
        scratch.write("a.csv", "en,fr\r\n\"Yes, sir.\",Oui.\r\nAlone,\r\nA cat.,Un chat.\r\n");
    const Outcome printed = run_heed({"data", table, "--print"});
    CHECK(printed.out == "Yes, sir.\tOui.\nA cat.\tUn chat.\n");
    CHECK_THAT(printed.err, mentions("line 1 is a header") && mentions("1 with an empty target"));
    CHECK(run_heed({"data", table, "--print", "--columns", "fr, en"}).out ==
          "Oui.\tYes, sir.\nUn chat.\tA cat.\n");
    CHECK(lines_of(run_heed({"data", table, "--print", "--no-header"}).out).at(0) == "en\tfr");

    const std::string statistics = run_heed({"data", table, "--max-length", "3"}).out;
    const auto figures = [&](const std::string& label) {
        std::istringstream row(between(statistics, label, "\n"));
        return Words(std::istream_iterator<std::string>(row), {});
    };
    CHECK(figures("\nread") == Words{"2"});
    CHECK(figures("over 3 tokens, which training leaves out") == Words{"1"});
    CHECK(figures("empty target") == Words{"1"});
    CHECK(figures("\ntokens") == Words{"7", "5"});
}

TEST_CASE("data --split keeps a source in one part, and overwrites only when told to") {
    const Scratch scratch;
    std::string pairs;
    for (int i = 0; i < 60; ++i)
        pairs += "a cat " + std::to_string(i / 2) + "\tun chat " + std::to_string(i) + "\n";
    Words command{"data", scratch.write("a.tsv", pairs), "--split", scratch.path("new/parts"), "--test-size",
                  "10"};
    REQUIRE(run_heed(command).status == 0);

    std::multiset<std::string> written, sources;
    for (const std::string part : {"train", "valid", "test"}) {
        std::set<std::string> own;
        for (const std::string& line : lines_of(contents_of(scratch.path("new/parts/" + part + ".tsv")))) {
            written.insert(line);
            own.insert(line.substr(0, line.find('\t')));
        }
        sources.insert(own.begin(), own.end());
    }
    const Words all = lines_of(pairs);
    CHECK(written == std::multiset(all.begin(), all.end()));
    CHECK(sources.size() == 30);

    const std::string test = contents_of(scratch.path("new/parts/test.tsv"));
    CHECK(lines_of(test).size() == 10);
    command.insert(command.end(), {"--seed", "2"});
    check_refused(run_heed(command), 1, "--overwrite");
    CHECK(contents_of(scratch.path("new/parts/test.tsv")) == test);
    command.emplace_back("--overwrite");
    CHECK(run_heed(command).status == 0);
    CHECK(contents_of(scratch.path("new/parts/test.tsv")) != test);
}

#ifdef __linux__
TEST_CASE("running out of memory is said in words") {
    const std::string capped = "ulimit -v 200000; export OPENBLAS_NUM_THREADS=1; ";
    // Under a sanitizer, a program cannot even start within the cap.
    if (run_shell(capped + R"("$HEED" --version)").status != 0) return;
    const Outcome outcome = run_shell(capped + "yes " + std::string(9000, 'a') + R"(,b | "$HEED" data -)");
    CHECK_THAT(outcome.err, mentions("memory") && !mentions("bad_alloc"));
    CHECK(outcome.status == 1);
}

TEST_CASE("training on many threads under a cap on memory finishes, or says that it cannot") {
    const std::string capped = "export OPENBLAS_NUM_THREADS=1; ulimit -v " +
                               std::to_string(GENERATE(150'000, 400'000, 800'000)) + "; ";
    if (run_shell(capped + R"("$HEED" --version)").status != 0) return;
    const Scratch scratch;
    const Outcome outcome = run_shell(
        capped +
        R"(timeout -s KILL 120 "$HEED" train --train builtin:valid --max-steps 3 --threads 8 --out ')" +
        scratch.path("run") + "'");
    INFO(outcome.err);
    CHECK((outcome.status == 0 ||
           (outcome.status == 1 && outcome.err.find("out of memory") != std::string::npos)));
}
#endif
