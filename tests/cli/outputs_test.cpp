// No command loses a file, or passes a wrong result for a right one.
#include <map>

#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words with(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

// Two copies of a run, and a corpus.
struct Files {
    Files() {
        for (const std::string& run : {a, b}) fs::copy(small_model(), run);
    }

    Scratch scratch;
    std::string a = scratch.path("a"), b = scratch.path("b"), model = a + "/model.safetensors";
    std::string pairs =
        scratch.write("pairs.tsv", "The cat sleeps.\tLe chat dort.\nA dog sings.\tUn chien chante.\n");

    // Each command that writes a file, but for that file's name.
    std::vector<Words> writers{{"export", a, "--type", "f16", "--out"},
                               {"evaluate", a, pairs, "--translations"},
                               {"align", a, "The cat sleeps.", "--format", "svg", "--out"},
                               {"report", a, "--test", pairs, "--out"}};
};

}  // namespace

TEST_CASE("no output replaces an input, even with --overwrite", "[outputs]") {
    const Files files;
    const std::string link = files.scratch.path("link"), before = contents_of(files.model);
    fs::create_symlink(files.model, link);
    for (const Words& command : files.writers) {
        for (const std::string& input : {files.model, files.a + "/checkpoint.safetensors", link})
            CHECK_THAT(refusal(with(command, {input, "--overwrite"})), mentions("is an input"));
    }
    const std::string other = files.scratch.write("other.tsv", "One.\tUn.\n");
    CHECK_THAT(
        refusal({"evaluate", files.a, files.pairs, "--train", other, "--translations", other, "--overwrite"}),
        mentions("is an input"));
    CHECK_THAT(
        run_shell("\"$HEED\" align " + files.a + " --json --overwrite --out " + other + " <" + other).err,
        mentions("is an input"));
    CHECK(contents_of(files.model) == before);
    CHECK(contents_of(other) == "One.\tUn.\n");
}

TEST_CASE("a model, a checkpoint or a corpus is replaced only with --overwrite", "[outputs]") {
    for (std::size_t i = 0; i < 4; ++i) {
        const Files files;
        for (const std::string& kept : {files.b + "/model.safetensors", files.b + "/checkpoint.safetensors",
                                        files.scratch.write("train.en", "One.\nTwo.\n")}) {
            const std::string before = contents_of(kept);
            CHECK_THAT(refusal(with(files.writers[i], {kept})), mentions("--overwrite"));
            CHECK(contents_of(kept) == before);
        }
        succeeds(with(files.writers[i], {files.scratch.path("train.en"), "--overwrite"}));
        CHECK(contents_of(files.scratch.path("train.en")) != "One.\nTwo.\n");
    }
}

TEST_CASE("a picture or a report is written again over its earlier self", "[outputs]") {
    const Files files;
    const std::string out = files.scratch.path("out");
    for (const char* text : {"A cat.", "A dog."}) {
        for (const char* format : {"svg", "json", "terminal"})
            succeeds({"align", files.a, text, "--format", format, "--out", out + format});
        succeeds({"report", files.a, "--test", files.pairs, "--title", text, "--out", out + ".html"});
    }
    for (const char* ending : {"svg", "json", "terminal", ".html"})
        CHECK_THAT(contents_of(out + ending), mentions("dog"));
}

TEST_CASE("past a limit on file size, a command says so and leaves the old file", "[outputs]") {
    const Files files;
    const std::string out = files.scratch.write("out", "old");
    for (const Words& command : files.writers) {
        // Standard output and error go through a pipe, which has no such limit.
        std::string line = "(ulimit -f 0; \"$HEED\"";
        for (const std::string& word : with(command, {out, "--overwrite"})) line += " '" + word + "'";
        CHECK_THAT(run_shell(line + "; echo status $?) 2>&1 | cat").out,
                   mentions("File too large") && mentions("status 1\n"));
        CHECK(contents_of(out) == "old");
        CHECK_FALSE(fs::exists(out + ".partial"));
    }
}

TEST_CASE("train --overwrite keeps the earlier run until the new one has a model", "[outputs]") {
    const Files files;
    const auto whole_run = [&] {
        std::map<std::string, std::string> all;
        for (const auto& entry : fs::directory_iterator(files.a))
            all[entry.path()] = contents_of(entry.path());
        return all;
    };
    const auto before = whole_run();
    const Words train{"train", "--train", files.pairs, "--out", files.a, "--overwrite", "--min-count", "1"};
    refusal(with(train, {"--optimizer", "sgd", "--rate", "1e30", "--clip", "0"}));
    CHECK(whole_run() == before);
    succeeds(with(train, {"--max-steps", "2"}));
    CHECK(whole_run().size() == before.size());
    CHECK(contents_of(files.model) != before.at(files.model));
    succeeds({"translate", files.a}, "The cat sleeps.\n");
}

TEST_CASE("every command refuses a model that does not match its checksum", "[outputs]") {
    const Files files;
    std::string bytes = contents_of(files.model);
    bytes.replace(bytes.size() - 400, 400, 400, '\0');
    const std::string damaged = files.scratch.write("damaged", bytes), out = files.scratch.path("out");
    for (const Words& command :
         std::vector<Words>{{"translate", damaged},
                            {"check", damaged},
                            {"export", damaged, "--out", out},
                            {"train", "--init", damaged, "--train", files.pairs, "--out", out}}) {
        CHECK_THAT(refusal(command), mentions("removing the key \"checksum\""));
    }
    CHECK_FALSE(fs::exists(out));
}

TEST_CASE("a score comes with the overlap of its pairs and the training pairs", "[outputs]") {
    const Files files;
    const std::string train = files.scratch.write("train.tsv", "the cat sleeps.\tLe chat dort.\nOne.\tUn.\n");
    const Words evaluate{"evaluate", files.a, files.pairs, "--train", train};
    CHECK_THAT(succeeds(evaluate).out, mentions("1 of 2 test pairs overlap"));
    CHECK_THAT(succeeds(with(evaluate, {"--json"})).out,
               mentions("\"seen_in_training\": {\n    \"count\": 1,"));
    CHECK_THAT(succeeds({"train", "--train", train, "--valid", files.pairs, "--max-steps", "1", "--out",
                         files.b, "--overwrite"})
                   .err,
               mentions("Overlap: 1 of the 2 validation pairs"));
}

TEST_CASE("fine-tuning keeps the starting model unless it finds a better one", "[outputs]") {
    const Files files;
    const std::string out = files.scratch.path("tuned");
    const auto tune = [&](const std::string& train, const Words& more) {
        return succeeds(with({"train", "--init", files.a, "--train", train, "--valid", "builtin:valid",
                              "--out", out, "--overwrite", "--max-steps", "12", "--valid-every", "6"},
                             more))
            .err;
    };
    const auto scores = [&](const std::string& model) { return succeeds({"score", model, files.pairs}).out; };
    const std::string harmful = files.scratch.write("harmful.tsv", "The cat.\tchat chat chat chat\n");
    CHECK_THAT(tune(harmful, {"--rate", "0.05"}),
               mentions("(the starting model)") && mentions("No step improved") && !mentions("best so far"));
    CHECK(scores(out) == scores(files.a));

    CHECK_THAT(tune("builtin:valid", {}), mentions("best so far") && !mentions("No step improved"));
    CHECK(scores(out) != scores(files.a));
    CHECK_THAT(contents_of(out + "/settings.toml"), mentions("rate = 0.0005\n"));
}

#ifdef __linux__
TEST_CASE("a corpus's control characters reach a pipe, but not a terminal", "[outputs]") {
    const Scratch scratch;
    const std::string pairs = scratch.write("pairs.tsv", "a \x1b[2J b\tc \x07 d\n");
    CHECK(succeeds({"data", pairs, "--print"}).out == contents_of(pairs));
    const std::string on_terminal =
        R"(python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$HEED" data --print )";
    CHECK_THAT(run_shell(on_terminal + pairs).out,
               mentions("[2J b\tc") && !mentions("\x1b") && !mentions("\x07"));
}
#endif
