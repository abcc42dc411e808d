// Command lines and config files, read in this process.
#include <cstdlib>

#include "cli/common.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"

namespace {

using Words = std::vector<std::string>;

// A made-up command with an option of every kind.
struct Sample {
    explicit Sample(const Words& arguments) : command("heed train", "A sample", arguments, true) {
        command.option("--batch-size N", batch_size, "").range(1, 50'000);
        command.option("--threads N", threads, "");
        command.option("--seed N", seed, "");
        command.option("--rate X", rate, "");
        command.option("--model NAME", model, "").choices({"rnnsearch", "rnnencdec"});
        command.option("--out DIR", out, "");
        command.option("--train CORPUS", train, "").at_most(2);
        command.option("--option NAME=VALUE", options, "").repeated();
        command.option("--lowercase", lowercase, "");
        command.option("--header", header, "");
        command.allow_config_file();
        command.parse();
    }

    std::int64_t batch_size = 64;
    int threads = 0;
    std::uint64_t seed = 1;
    double rate = 0.1;
    std::string model = "rnnsearch";
    std::filesystem::path out;
    Words train, options;
    bool lowercase = false;
    std::optional<bool> header;
    heed::cli::Command command;
};

// What a config file, and then these arguments, set.
std::string settings_from(const std::string& config, Words arguments = {}) {
    const Scratch scratch;
    arguments.insert(arguments.end(), {"--config", scratch.write("run.toml", config)});
    return Sample(arguments).command.as_config_file();
}

std::string settings_of(const Words& arguments) { return Sample(arguments).command.as_config_file(); }

}  // namespace

TEST_CASE("arguments fill their variables") {
    const Sample sample({"--train", "a", "b", "--batch-size=3e4", "--option", "x=1,2", "--option", "y=2",
                         "--model", "RNNencdec", "--seed", "18446744073709551615", "--no-header", "--rate",
                         "1", "--rate", "8e-3"});
    CHECK(sample.train == Words{"a", "b"});
    CHECK(sample.batch_size == 30'000);
    CHECK(sample.options == Words{"x=1,2", "y=2"});
    CHECK(sample.model == "rnnencdec");
    CHECK(sample.seed == 18446744073709551615U);
    CHECK(sample.header == false);
    CHECK(sample.rate == 8e-3);
    CHECK(sample.command.given("--rate"));
    CHECK_FALSE(sample.command.given("--threads"));
    CHECK(Sample({"--batch-size", "010"}).batch_size == 10);
}

TEST_CASE("a number keeps every bit, however it is spelled") {
    CHECK(Sample({"--batch-size", "30_000"}).batch_size == 30'000);
    CHECK(Sample({"--batch-size", "+08"}).batch_size == 8);
    CHECK(Sample({"--seed", "09007199254740993"}).seed == 9007199254740993U);
    // Read as a long double and then narrowed, this one is rounded twice, to its neighbour.
    CHECK(Sample({"--rate", "0.002877"}).rate == 0.002877);
}

TEST_CASE("of two choices that differ only in letter case, the one typed counts") {
    for (const std::string typed : {"lstm", "LSTM"}) {
        heed::cli::Command command("mine train", "A sample", {"--model", typed}, true);
        std::string model;
        command.option("--model NAME", model, "").choices({"lstm", "LSTM"});
        command.parse();
        CHECK(model == typed);
    }
}

TEST_CASE("a required option may come from the config file") {
    const auto out_of = [](const Words& arguments) {
        heed::cli::Command command("mine train", "A sample", arguments, true);
        std::string out;
        command.option("--out DIR", out, "").required();
        command.allow_config_file();
        command.parse();
        return out;
    };
    const Scratch scratch;
    CHECK(out_of({"--config", scratch.write("run.toml", "out = run\n")}) == "run");
    CHECK_THROWS_WITH(out_of({}), "--out is required");
}

TEST_CASE("reapply puts what was given over a preset, and nothing else") {
    Sample sample({"--rate", "2"});
    sample.rate = 5;
    sample.batch_size = 80;
    sample.command.reapply();
    CHECK(sample.rate == 2);
    CHECK(sample.batch_size == 80);
}

TEST_CASE("a number that is negative, not finite, too large or mistyped is refused by name") {
    for (const std::string name : {"--batch-size", "--threads", "--seed", "--rate"}) {
        for (const std::string value : {"-1", "nan", "inf", "-inf", "1e999", "ten", "5x", "0,5", " "}) {
            CAPTURE(name, value);
            CHECK_THROWS_WITH(Sample({name, value}), mentions(name));
        }
    }
    CHECK_THROWS_WITH(Sample({"--threads", "4294967297"}), mentions("from 0 to 2147483647"));
    CHECK_THROWS_WITH(Sample({"--seed", "18446744073709551616"}), mentions("--seed"));
    CHECK_THROWS_WITH(Sample({"--batch-size", "0"}), mentions("from 1 to 50000"));
    CHECK_THROWS_WITH(Sample({"--batch-size", "2.5"}), mentions("whole number"));
    CHECK_THROWS_WITH(Sample({"--batch-size", "30.000"}), mentions("whole number"));
}

TEST_CASE("a mistyped command line is refused with the cause") {
    CHECK_THROWS_WITH(Sample({"--bach-size", "3"}), mentions("no option --bach-size"));
    CHECK_THROWS_WITH(Sample({"--rate"}), mentions("--rate needs a value"));
    CHECK_THROWS_WITH(Sample({"--out", "--lowercase"}), mentions("--out needs a value"));
    CHECK_THROWS_WITH(Sample({"--out", ""}), mentions("--out"));
    CHECK_THROWS_WITH(Sample({"stray"}), mentions("\"stray\" is one too many"));
    CHECK_THROWS_WITH(Sample({"--train", "a", "b", "c"}), mentions("at most 2"));
    CHECK_THROWS_WITH(Sample({"--model", "lstm"}), mentions("one of rnnsearch, rnnencdec"));
    CHECK_THROWS_WITH(Sample({"--header", "--no-header"}), mentions("--header excludes --no-header"));
}

TEST_CASE("a config file means the same however it is typed") {
    const std::string expected = settings_of(
        {"--batch-size", "32", "--train", "a.en", "a.fr", "--out", "my run", "--lowercase", "--no-header"});
    const std::string config = GENERATE(
        "batch-size = 32\ntrain = [\"a.en\", \"a.fr\"]\nout = \"my run\"\nlowercase = true\nheader = false\n",
        "\xEF\xBB\xBF# A run\r\n\r\n[Train]\r\nBatch_Size=32 # few\r\ntrain=a.en a.fr\r\nout=my run ; "
        "here\r\n"
        "lowercase=YES\r\nno-header=1",
        "---\nbatch size: 32\ntrain: [a.en, a.fr]\nout: 'my run'\nlowercase: True\nheader: no\n",
        "--batch-size 32 \\\n  --train a.en a.fr \\\n  --out=\"my run\" \\\n  --lowercase \\\n  "
        "--no-header\n",
        "{\n \"batch_size\": 32,\n \"train\": [\"a.en\",\"a.fr\"],\n \"out\": \"my run\",\n \"lowercase\": "
        "true,\n"
        " \"header\": false\n}\n",
        "batch-size\t32\ntrain a.en, a.fr\nout = “my run”\nlowercase\nheader off\n");
    CAPTURE(config);
    CHECK(settings_from(config) == expected);
}

TEST_CASE("a config file keeps the signs inside a value") {
    CHECK(settings_from("train builtin:train\noption a=1,2\noption = b=2\nout = runs/#1\n") ==
          settings_of(
              {"--train", "builtin:train", "--option", "a=1,2", "--option", "b=2", "--out", "runs/#1"}));
    if (const char* home = std::getenv("HOME")) {
        CHECK(settings_from("out = ~/run") == settings_of({"--out", home + std::string("/run")}));
    }
}

TEST_CASE("the command line overrides a config file") {
    CHECK(settings_from("rate = 1\nseed = 7\nlowercase = true\nno-header\ntrain = a b\n",
                        {"--rate", "2", "--lowercase=false", "--header", "--train", "c"}) ==
          settings_of({"--rate", "2", "--seed", "7", "--header", "--train", "c"}));
}

TEST_CASE("settings written as a config file are read back the same") {
    const std::string written =
        settings_of({"--out", R"(a "b" \ #c)", "--train", "x, y", "z]", "--rate", "0.1234567890123",
                     "--option", "a=1", "--option", "b=2", "--header"});
    CHECK(settings_from(written) == written);
}

TEST_CASE("a fault in a config file is refused with its line") {
    const auto [line, cause] = GENERATE(table<std::string, std::string>({
        {"bach-size = 3", "\"bach-size = 3\" sets no option"},
        {"out dir = run", "sets no option"},
        {"My first run", "start a comment with #"},
        {"config = other.toml", "sets no option"},
        {"rate = 0,001", "--rate is \"0,001\""},
        {"rate = nan", "--rate is \"nan\""},
        {"rate =", "--rate needs a value"},
        {"rate = [1, 2]", "--rate takes one value"},
        {"seed = 2", "--seed was already set on line 1"},
        {"lowercase = maybe", "true or false"},
        {"out = \"run", "never closed"},
        {"lowercase = 2", "true or false"},
        {"train = [a,", "no ]"},
        {"train = a b c", "--train takes at most 2 values, but got 3: a b c"},
        {"--out run --lowercase", "a line of its own"},
        {"[translate]", "only section allowed is [train]"},
    }));
    const std::string config = "seed = 1\n" + line + "\n";
    CHECK_THROWS_WITH(settings_from(config), mentions("run.toml, line 2: ") && mentions(cause));
}

TEST_CASE("a missing or endless config file is refused") {
    CHECK_THROWS_WITH(Sample({"--config", "absent.toml"}), mentions("absent.toml"));
    CHECK_THROWS_WITH(settings_from(std::string(10'001, '\n')), mentions("at most 10000 lines"));
}

TEST_CASE("a program of one's own runs the reference form unless asked, and heed the fused one") {
    const auto form_of = [](const Words& arguments, bool fused_by_default) {
        heed::cli::Command command("mine translate", "A sample", arguments, fused_by_default);
        heed::cli::FormFlag form(command);
        command.parse();
        return form.value();
    };
    CHECK(form_of({}, false) == heed::Form::reference);
    CHECK(form_of({"--fused"}, false) == heed::Form::fused);
    CHECK(form_of({}, true) == heed::Form::fused);
    CHECK(form_of({"--reference"}, true) == heed::Form::reference);
}

TEST_CASE("a program that declares an option twice is told so") {
    std::string own;
    std::int64_t heeds = 2;
    heed::cli::Command command("mine", "", {"--layers", "wide"}, true);
    command.option("--layers NAME", own, "The program's");
    command.option("--layers N", heeds, "Heed's");
    CHECK_THROWS_WITH(command.parse(), mentions("declares the option --layers twice"));
}
