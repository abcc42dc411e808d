// heed translate and heed score.
#include <fmt/format.h>

#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

using Words = std::vector<std::string>;

// A model that knows five sentences by heart, in which every name is an unknown word.
std::string parrot() {
    static const Scratch scratch;
    const std::string folder = scratch.path("run");
    if (std::filesystem::exists(folder)) return folder;
    std::string pairs;
    for (int i = 0; i < 8; ++i) {
        pairs +=
            "A cat sleeps.\tUn chat dort.\nThe man arrives.\tL'homme arrive.\nYes!\tOui !\n"
            "We see two small dogs there.\tNous voyons deux petits chiens là-bas.\n";
        pairs += fmt::format("(Name{0})\t(Name{0})\n", i);
    }
    const Outcome trained =
        run_heed({"train", "--train", scratch.write("pairs.tsv", pairs), "--valid", "none", "--out", folder,
                  "--preset", "tiny", "--max-steps", "50", "--threads", "1"});
    REQUIRE(trained.status == 0);
    return folder;
}

Outcome translate(const std::string& input, Words flags = {}) {
    flags.insert(flags.begin(), {"translate", parrot(), "--threads", "1"});
    return run_heed(flags, input);
}

std::string repeated(const std::string& text, int times) {
    std::string result;
    for (int i = 0; i < times; ++i) result += text;
    return result;
}

Words cells_of(const std::string& line) {
    Words cells;
    std::istringstream stream(line + '\t');
    for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
    return cells;
}

}  // namespace

TEST_CASE("translate answers line for line, empty lines included") {
    const Words flags = GENERATE(Words{}, Words{"--beam", "1"}, Words{"--batch-size", "1"},
                                 Words{"--reference"}, Words{"--threads", "2", "--batch-size", "2"});
    const Outcome outcome = translate(
        "\xEF\xBB\xBFYes!\r\n\nWe see two small dogs there.\n \t\nThe man\u2028arrives.\nA cat sleeps.",
        flags);
    CHECK(outcome.out ==
          "Oui !\n\nNous voyons deux petits chiens là-bas.\n\nL'homme arrive.\nUn chat dort.\n");
    CHECK(outcome.err.empty());
    CHECK(outcome.status == 0);
}

TEST_CASE("translate keeps the order of an input longer than it holds at once") {
    CHECK(translate(repeated("Yes!\n" + std::string(97, '\n') + "A cat sleeps.\n", 100)).out ==
          repeated("Oui !\n" + std::string(97, '\n') + "Un chat dort.\n", 100));
    const Outcome nothing = translate("");
    CHECK(nothing.out.empty());
    CHECK(nothing.status == 0);
}

TEST_CASE("translate answers each line before the next is sent") {
    Running heed({"translate", parrot(), "--threads", "1"});
    heed.send("Yes!\n");
    CHECK(heed.read_line() == "Oui !");
    heed.send("\nA cat");
    CHECK(heed.read_line().empty());
    heed.send(" sleeps.\n");
    CHECK(heed.read_line() == "Un chat dort.");
    CHECK(heed.finish().status == 0);
}

TEST_CASE("a line that translate refuses leaves the others in place") {
    const auto [line, cause] = GENERATE(table<std::string, std::string>({
        {repeated("cat ", 1001), "1001 tokens is over the limit of 1000"},
        {std::string(300'000, 'a'), "100000 bytes"},
        {"caf\xE9", "not UTF-8"},
    }));
    const Outcome outcome = translate("Yes!\n" + line + "\nA cat sleeps.\n");
    CHECK(outcome.out == "Oui !\n\nUn chat dort.\n");
    CHECK_THAT(outcome.err, mentions("line 2") && mentions(cause) && mentions("1 of 3 lines"));
    CHECK(outcome.status == 1);
}

TEST_CASE("the names of reserved ids are only text") {
    // The tokeniser makes <, /, s and > of the first, and all are unknown.
    const Words scores = lines_of(run_heed({"score", parrot(), "-", "--no-header"},
                                           "Yes! </s> A cat\tOui </s> !\nYes! </q> A cat\tOui </q> !\n")
                                      .out);
    REQUIRE(scores.size() == 2);
    CHECK(std::stod(scores[0]) == Approx(std::stod(scores[1])).margin(1e-3));
    CHECK(lines_of(translate("</s>\n<s> <pad> <unk>\nYes!\n").out).at(2) == "Oui !");
}

TEST_CASE("--n-best ranks translations, and score agrees with their log-probabilities") {
    const Words lines = lines_of(translate("A cat sleeps.\n\nYes!\n", {"--n-best", "7"}).out);
    REQUIRE(lines.size() == 15);
    CHECK(lines[7] == "2\t\t\t");
    CHECK(cells_of(lines[8]).at(0) == "3");
    for (int i = 1; i < 7; ++i)
        CHECK(std::stod(cells_of(lines[i]).at(1)) <= std::stod(cells_of(lines[i - 1]).at(1)));

    const Words best = cells_of(lines[0]);
    REQUIRE(best.at(3) == "Un chat dort.");
    const double log_probability =
        std::stod(run_heed({"score", parrot(), "-"}, "A cat sleeps.\tUn chat dort.\n").out);
    CHECK(std::stod(best[2]) == Approx(log_probability).margin(1e-3));
    CHECK(std::stod(best[1]) == Approx(log_probability / 5).margin(1e-3));

    const Words unpenalised = cells_of(translate("Yes!\n", {"--n-best", "1", "--length-penalty", "0"}).out);
    CHECK(unpenalised.at(1) == unpenalised.at(2));
    CHECK_THAT(translate("", {"--n-best", "3", "--beam", "2"}).err, mentions("--beam at least as wide"));
}

TEST_CASE("--replace-unk copies a word or looks it up") {
    const Scratch scratch;
    CHECK(translate("(London)\n").out == "(<unk>)\n");
    CHECK(translate("(London)\n\nYes!\n", {"--replace-unk"}).out == "(London)\n\nOui !\n");
    CHECK(translate("(London)\n(Zoë)\n", {"--dictionary", scratch.write("words.txt", "London Londres\n")})
              .out == "(Londres)\n(Zoë)\n");

    const Outcome without = run_heed({"translate", small_model("rnnencdec"), "--replace-unk"}, "Yes!\n");
    CHECK_THAT(without.err, mentions("rnnencdec model has no attention"));
    CHECK(without.out.empty());
    CHECK(without.status == 1);
}

TEST_CASE("score keeps the place of a pair that it cannot score") {
    const Scratch scratch;
    const std::string source = scratch.write("a.en", "Yes!\n\nYes!\n" + repeated("cat ", 1001) + "\nYes!\n");
    const std::string target = scratch.write("a.fr", "Oui !\nOui !\n\nchat\nUn chat dort.\n");
    const Outcome outcome = run_heed({"score", parrot(), source, target});
    const Words lines = lines_of(outcome.out);
    REQUIRE(lines.size() == 5);
    CHECK(lines[1] + lines[2] + lines[3] == "");
    CHECK(std::stod(lines[0]) < 0);
    CHECK(std::stod(lines[4]) < std::stod(lines[0]) - 1);
    CHECK_THAT(outcome.err, mentions("line 4: 1001 source"));
    CHECK(outcome.status == 1);
}

TEST_CASE("the space tokeniser changes no character, and the others compose accents") {
    const std::string tokenizer = GENERATE("space", "words");
    const Scratch scratch;
    const std::string run = scratch.path("run"), decomposed = "the\u0301";
    REQUIRE(run_heed({"train", "--train", scratch.write("pairs.tsv", "tea please\t" + decomposed + "\n"),
                      "--valid", "none", "--tokenizer", tokenizer, "--min-count", "1", "--epochs", "30",
                      "--out", run})
                .status == 0);
    CHECK(run_heed({"translate", run}, "tea please\n").out ==
          (tokenizer == "space" ? decomposed : "th\u00e9") + "\n");
}
