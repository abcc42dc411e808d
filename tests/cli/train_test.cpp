#include <chrono>
#include <csignal>
#include <functional>
#include <thread>

#include "models/training_run.hpp"
#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// 40 short pairs in one table.
std::string write_corpus(const Scratch& scratch) {
    const Words english{"one", "two", "three", "four", "five", "six", "seven"};
    const Words french{"un", "deux", "trois", "quatre", "cinq", "six", "sept"};
    std::string text;
    for (int i = 0; i < 40; ++i) {
        text += fmt::format("{} and {}.\t{} et {}.\n", english[i / 7], english[i % 7], french[i / 7],
                            french[i % 7]);
    }
    return scratch.write("pairs.tsv", text);
}

// A very small model, with a corpus and a folder to train it in.
struct Training {
    Words command(const Words& more = {}) const {
        Words words{"train", "--train",      corpus, "--out",     out, "--embedding",
                    "8",     "--hidden",     "8",    "--maxout",  "8", "--alignment",
                    "8",     "--batch-size", "4",    "--threads", "1"};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }
    Outcome run(const Words& more = {}) const { return run_heed(command(more)); }
    std::string file(const std::string& name) const { return contents_of(out + "/" + name); }
    std::string model() const { return file("model.safetensors"); }

    // For run_shell. No word here holds a quotation mark.
    std::string script(const Words& more) const {
        std::string line = "\"$HEED\"";
        for (const std::string& word : command(more)) line += " '" + word + "'";
        return line;
    }

    heed::Index last_logged_step() const {
        if (!fs::exists(out + "/log.jsonl")) return 0;
        const heed::RunLog log = heed::read_run_log(out);
        return log.training.empty() ? 0 : log.training.back().step;
    }

    std::vector<double> logged_losses() const {
        const heed::RunLog log = heed::read_run_log(out);
        std::vector<double> losses;
        for (const heed::LogPoint& point : log.training) losses.push_back(point.loss);
        for (const heed::LogPoint& point : log.validation) losses.push_back(point.loss);
        return losses;
    }

    Scratch scratch{};
    std::string corpus = write_corpus(scratch);
    std::string out = scratch.path("run");
};

void wait_until(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 120'000 && !condition(); ++tries) {
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    REQUIRE(condition());
}

void check_refusal(const Outcome& outcome, const std::string& cause) {
    CHECK((outcome.status == 1 || outcome.status == 2));
    CHECK_THAT(outcome.err, mentions(cause));
}

}  // namespace

TEST_CASE("train says what it does, on standard error", "[train]") {
    const Training training;
    std::ofstream(training.corpus, std::ios::app) << "one and one.\tun et un.\none and one and two.\tun.\n";
    const Outcome fused = training.run({"--max-length", "4", "--distinct"});
    REQUIRE(fused.status == 0);
    CHECK(fused.out.empty());
    for (const char* text :
         {"Dropped 1 pair with more than 4 words", "Dropped 1 pair equal to an earlier one",
          "38 pairs for training, 2 held out", "fused form", "epoch 3/3", "tokens/s",
          "Step 30: validation loss", "\n    -> ", "run/model.safetensors"}) {
        CHECK_THAT(fused.err, mentions(text));
    }

    const Outcome reference = training.run({"--overwrite", "--reference", "--profile", "--valid", "None"});
    CHECK_THAT(reference.err, mentions("in its reference form") && mentions("the last model"));
    CHECK_THAT(reference.out, mentions("sigmoid") && mentions("optimizer step"));
    CHECK_THAT(training.run({"--overwrite", "--min-count", "20"}).err, mentions("words are unknown"));
}

TEST_CASE("train checks every flag before it reads or writes anything", "[train]") {
    Training training;
    training.corpus = "missing.tsv";
    for (const Words& flags : std::vector<Words>{{"--hidden", "-3"},
                                                 {"--hidden", "99999"},
                                                 {"--rate", "nan"},
                                                 {"--epochs", "0"},
                                                 {"--max-steps", "0"},
                                                 {"--max-length", "0"},
                                                 {"--average", "2"},
                                                 {"--model", "gpt"},
                                                 {"--preset", "huge"},
                                                 {"--option", "depth"},
                                                 {"--resume", "--overwrite"}}) {
        check_refusal(training.run(flags), flags[0]);
    }
    check_refusal(training.run({"--dropout", "1"}), "dropout is 1");
    check_refusal(training.run({"--rate", "0"}), "--rate is \"0\"");
    check_refusal(training.run({"--tie-embeddings", "--maxout", "9"}), "tied embeddings need");
    check_refusal(run_heed({"train", "--out", training.out}), "--train is required");
    check_refusal(run_heed({"train", "--out", training.out, "--resume"}), "--train is required");
    check_refusal(training.run(), "missing.tsv");
    CHECK_FALSE(fs::exists(training.out));

    training.out = training.scratch.write("file", "") + "/run";
    check_refusal(training.run(), "cannot make the folder " + training.out);
}

TEST_CASE("a run's recorded settings repeat it", "[train]") {
    const Training training;
    REQUIRE(training
                .run({"--preset",    "paper",
                      "--max-steps", "9",
                      "--shards",    "2",
                      "--seed",      "7",
                      "--average",   "0.5",
                      "--tokenizer", "bpe",
                      "--lowercase", "--tie-embeddings",
                      "--valid",     "none",
                      "--option",    "note=a \"b\", c",
                      "--columns",   "2,1",
                      "--no-header"})
                .status == 0);
    const std::string again = training.scratch.path("again"), settings = training.out + "/settings.toml";
    REQUIRE(run_heed({"train", "--config", settings, "--out", again, "--threads", "1"}).status == 0);
    CHECK(contents_of(again + "/model.safetensors") == training.model());
    CHECK(contents_of(again + "/settings.toml") == contents_of(settings));
    CHECK_THAT(contents_of(settings), mentions("optimizer = \"adadelta\"") && mentions("hidden = 8"));
}

TEST_CASE("train replaces a run only when told to", "[train]") {
    Training training;
    REQUIRE(training.run({"--resume"}).status == 0);  // starts it
    const std::string model = training.model(), settings = training.file("settings.toml");
    check_refusal(training.run({"--seed", "2"}), "--overwrite");
    check_refusal(training.run({"--seed", "2", "--resume"}), "--seed was 1 and is now 2");
    check_refusal(run_heed({"train", "--out", training.out, "--resume", "--epochs", "4"}), "--epochs was 3");
    check_refusal(training.run({"--overwrite", "--valid", "missing.tsv"}), "missing.tsv");
    CHECK(training.file("settings.toml") == settings);
    CHECK_THAT(training.run({"--resume"}).err, mentions("already finished"));
    CHECK(training.model() == model);

    CHECK(training.run({"--seed", "2", "--overwrite"}).status == 0);
    CHECK(training.model() != model);
}

TEST_CASE("a paused run resumes with the command that it prints, from any folder", "[train]") {
    const Training whole;
    REQUIRE(whole.run().status == 0);

    Training paused;
    paused.corpus = "pairs.tsv";
    paused.out = "$NAME";
    std::string line = paused.script({"--stop-after", "13"});
    line.replace(line.find("'$NAME'"), 7, "\"$PWD/it's \\$(a) run\"");
    const Outcome outcome = run_shell("cd '" + paused.scratch.path("") + "' && " + line);
    REQUIRE(outcome.status == 0);
    const std::string hint = lines_of(outcome.err).back(),
                      lead = "Paused after step 13, and saved. To continue: ";
    REQUIRE(hint.starts_with(lead));
    REQUIRE(run_shell("cd / && " + hint.substr(lead.size())).status == 0);
    paused.out = paused.scratch.path("it's $(a) run");
    CHECK(paused.model() == whole.model());
}

TEST_CASE("a signal makes a run save, say how to resume and fail", "[train]") {
    const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
    if (signal == SIGHUP) std::signal(SIGHUP, SIG_DFL);  // in case the tests run under nohup
    const Training training, whole;
    const Words endless{"--max-steps", "100000000", "--valid", "none"};
    Running running(training.command(endless));
    wait_until([&] { return training.last_logged_step() > 0; });

    check_refusal(training.run({"--resume"}), "another run is using");
    check_refusal(training.run({"--overwrite"}), "another run is using");

    running.signal(signal);
    const Outcome outcome = running.finish();
    CHECK(outcome.status == 128 + signal);
    const std::string hint = lines_of(outcome.err).back(), lead = "Interrupted after step ";
    REQUIRE(hint.starts_with(lead));
    CHECK_THAT(hint, mentions("train --out " + training.out + " --resume"));

    REQUIRE(run_heed({"train", "--out", training.out, "--resume", "--stop-after", "3"}).status == 0);
    Words as_far = endless;
    as_far.insert(as_far.end(), {"--stop-after", std::to_string(std::stol(hint.substr(lead.size())) + 3)});
    REQUIRE(whole.run(as_far).status == 0);
    CHECK(training.model() == whole.model());
}

TEST_CASE("a run killed at any moment leaves files that open, and ends the same", "[train]") {
    // With a checkpoint and a validation at every step, most moments are in the middle of writing.
    const Words flags{"--max-steps", "50",      "--checkpoint-every", "1", "--valid-every", "1", "--average",
                      "0.5",         "--resume"};
    const Training whole, killed;
    REQUIRE(whole.run(flags).status == 0);
    const std::chrono::duration<double> a_step(heed::read_run_log(whole.out).seconds / 50);

    heed::Random random(5);
    int kills = 0;
    for (int round = 0; round < 40; ++round) {
        Running running(killed.command(flags));
        if (round >= 8) {  // the first few die as they start
            wait_until([&] { return running.errors_so_far().find("Run: ") != std::string::npos; });
        }
        std::this_thread::sleep_for(a_step * random.uniform(0, 3));
        running.signal(SIGKILL);
        const Outcome outcome = running.finish();
        INFO(outcome.err);
        REQUIRE((outcome.status == 128 + SIGKILL || outcome.status == 0));
        kills += outcome.status != 0;
        if (fs::exists(killed.out + "/model.safetensors")) REQUIRE_NOTHROW(heed::load_model(killed.out));
        REQUIRE_NOTHROW(killed.last_logged_step());
    }
    CHECK(kills > 0);
    REQUIRE(killed.run(flags).status == 0);
    CHECK(killed.model() == whole.model());
    CHECK(killed.logged_losses() == whole.logged_losses());
}

TEST_CASE("a full disk stops a run in words, and costs nothing that was saved", "[train]") {
    const Training whole, training;
    REQUIRE(whole.run().status == 0);
    REQUIRE(training.run({"--stop-after", "12"}).status == 0);
    const std::string checkpoint = training.file("checkpoint.safetensors");

    // In blocks of 512 bytes, or 1024 in some shells.
    for (const auto& [blocks, name] : {std::pair(2, "log.jsonl"), std::pair(8, "model.safetensors"),
                                       std::pair(32, "checkpoint.safetensors")}) {
        const Outcome outcome = run_shell(fmt::format("(ulimit -f {}; {}; echo status $?) 2>&1 | cat", blocks,
                                                      training.script({"--resume"})));
        CHECK_THAT(outcome.out, mentions(name) && mentions("File too large") && mentions("status 1\n"));
        CHECK(training.file("checkpoint.safetensors") == checkpoint);
        CHECK_NOTHROW(heed::load_model(training.out));
    }
    REQUIRE(training.run({"--resume"}).status == 0);
    CHECK(training.model() == whole.model());
    CHECK(training.logged_losses() == whole.logged_losses());
}

TEST_CASE("a run that diverges stops with the step and a hint", "[train]") {
    const Training training;
    const Outcome outcome = training.run({"--optimizer", "sgd", "--rate", "1e12", "--clip", "0", "--valid",
                                          "none", "--checkpoint-every", "1"});
    CHECK(outcome.status == 1);
    CHECK_THAT(lines_of(outcome.err).back(), mentions("step ") && mentions("lower") && mentions("intact"));
    CHECK_NOTHROW(heed::load_model(training.out));
}

TEST_CASE("a run whose reader has gone saves before it ends", "[train]") {
    const Training training;
    run_shell(training.script({"--max-steps", "100000"}) + " 2>&1 | head -n 1");
    CHECK_THAT(training.run({"--max-steps", "100000", "--resume", "--stop-after", "1"}).err,
               mentions("Paused after step"));
    CHECK_FALSE(heed::read_run_log(training.out).finished);
}

TEST_CASE("--init trains a finished run further, and says what its vocabularies lack") {
    const Training first;
    REQUIRE(first.run({"--valid", "none", "--lowercase", "--dropout", "0.25"}).status == 0);
    const Scratch scratch;
    const std::string corpus = scratch.write("new.tsv", "One and ten.\tDix et onze.\n");
    const auto tune = [&](const std::string& out, const Words& more = {}) {
        Words words{"train", "--init",          first.out,  "--train", corpus,
                    "--out", scratch.path(out), "--freeze", "encoder"};
        words.insert(words.end(), more.begin(), more.end());
        return run_heed(words);
    };
    const Outcome tuned = tune("whole", {"--hidden", "8", "--min-count", "5"});
    CHECK(tuned.status == 0);
    CHECK_THAT(tuned.err,
               mentions("lack 25.0% of this corpus's source words and 50.0% of its target words") &&
                   mentions("--min-count has no effect") && mentions("Frozen: "));
    const heed::TranslationModel before = heed::load_model(first.out),
                                 after = heed::load_model(scratch.path("whole"));
    const auto moved = [&](const std::string& name) {
        return before.translator->parameter(name).to_vector() !=
               after.translator->parameter(name).to_vector();
    };
    CHECK(after.config.dropout == 0.25);
    CHECK(moved("decoder.output.bias"));
    CHECK_FALSE(moved("encoder.embedding.weight"));

    CHECK_THAT(tune("other", {"--hidden", "9"}).err,
               mentions("--hidden is 9, but the model that --init names has 8"));
    CHECK_THAT(tune("other", {"--tokenizer", "bpe"}).err, mentions("--tokenizer is bpe"));
    CHECK_THAT(tune("other", {"--freeze", "attention"}).err, mentions("decoder.attention.key.bias"));
    CHECK_FALSE(fs::exists(scratch.path("other")));
    CHECK_THAT(first.run({"--init", first.out, "--overwrite"}).err, mentions("would remove the model"));

    REQUIRE(tune("paused", {"--stop-after", "1"}).status == 0);
    fs::remove_all(first.out);
    CHECK(run_heed({"train", "--out", scratch.path("paused"), "--resume"}).status == 0);
    CHECK(contents_of(scratch.path("paused/model.safetensors")) ==
          contents_of(scratch.path("whole/model.safetensors")));
}

TEST_CASE("a run that diverges fails, and gives a command that works") {
    const Training training;
    const Outcome failed = training.run({"--rate", GENERATE("100", "1e12"), "--clip", "0"});
    CHECK(failed.status == 1);
    CHECK_THAT(failed.err, !mentions("best so far") && !mentions("--resume"));
    const std::string lead = "To start again: ";
    const std::size_t command = failed.err.find(lead);
    REQUIRE(command != std::string::npos);
    CHECK(run_shell(failed.err.substr(command + lead.size())).status == 0);
}

TEST_CASE("a setting out of range is named by its flag") {
    const auto [flag, value] = GENERATE(table<std::string, std::string>({{"--max-pairs", "1e12"},
                                                                         {"--valid-every", "1e12"},
                                                                         {"--rate", "0"},
                                                                         {"--clip", "1e13"},
                                                                         {"--epochs", "1e7"},
                                                                         {"--max-length", "0"}}));
    CHECK_THAT(Training().run({flag, value}).err, mentions(flag));
}
