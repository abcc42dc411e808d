#include "models/training_run.hpp"

#include <cmath>

#include "models/train/data_parallel.hpp"
#include "tests/catch.hpp"
#include "tests/models/small_runs.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

RunResult run_in(const std::string& path, const Recipe& recipe, RunOptions options = {},
                 const std::vector<SentencePair>& pairs = number_pairs()) {
    const RunFolder folder(path, IfExists::resume);
    options.folder = &folder;
    return run_training(recipe, pairs, options);
}

// All of a log but its times.
std::vector<double> curves_of(const std::string& folder) {
    const RunLog log = read_run_log(folder);
    std::vector<double> numbers;
    for (const std::vector<LogPoint>& curve : {log.training, log.validation}) {
        for (const LogPoint& point : curve) numbers.insert(numbers.end(), {1.0 * point.step, point.loss});
    }
    return numbers;
}

// Training makes the loss on these fall at first, and then rise.
std::vector<SentencePair> misleading_pairs() {
    return {{"one.", "deux trois."}, {"two three.", "un."}, {"four five.", "neuf."}};
}

}  // namespace

TEST_CASE("a run learns its pairs", "[run]") {
    // [learn]
    Recipe recipe = preset("tiny");
    recipe.model.hidden = 16;
    recipe.text.min_count = 1;
    recipe.training.max_steps = 60;
    const TranslationModel model = train(recipe, {{"Good day.", "Bonjour."}, {"Good night.", "Bonne nuit."}});
    const std::string translation = model.translate("Good night.");
    // [/learn]
    CHECK(translation == "Bonne nuit.");
}

TEST_CASE("the seed and the shards decide every bit, and the threads none", "[run]") {
    Recipe recipe = small_recipe();
    recipe.form = GENERATE(Form::reference, Form::fused);
    recipe.training.shards = 2;
    const std::vector<double> first = weights_of(train(recipe, number_pairs()));
    CHECK(weights_of(train(recipe, number_pairs())) == first);
    recipe.training.threads = 2;
    CHECK(weights_of(train(recipe, number_pairs())) == first);
    recipe.training.seed = 2;
    CHECK(weights_of(train(recipe, number_pairs())) != first);
}

TEST_CASE("a run paused at any step ends as one that never stopped", "[run]") {
    Recipe recipe = small_recipe();
    RunOptions options;
    SECTION("Adam, with no validation") {}
    SECTION("Adadelta, fused, with BPE") {
        recipe.training.optimizer = "adadelta";
        recipe.training.rate = 1;
        recipe.form = Form::fused;
        recipe.text.tokenizer = "bpe";
        options.hold_out = true;
    }
    SECTION("SGD, averaged") {
        recipe.training.optimizer = "sgd";
        recipe.average = 0.6;
        options.validation = misleading_pairs();
    }
    const Scratch scratch;
    const std::string whole = scratch.path("whole"), paused = scratch.path("paused");
    REQUIRE(run_in(whole, recipe, options).finished);

    options.stop_after = 1;
    for (Index step = 1; step <= 12; ++step) {
        const RunResult result = run_in(paused, recipe, options);
        REQUIRE(result.steps_done == step);
        REQUIRE(result.finished == (step == 12));
        REQUIRE(weights_of(load_model(paused)) == weights_of(result.model));
    }
    CHECK(run_in(paused, recipe, options).steps_done == 12);  // nothing more to do
    CHECK(contents_of(paused + "/model.safetensors") == contents_of(whole + "/model.safetensors"));
    CHECK(curves_of(paused) == curves_of(whole));
}

TEST_CASE("the model kept is the one with the lowest validation loss", "[run]") {
    Recipe recipe = small_recipe();
    recipe.form = Form::fused;
    recipe.training.epochs = 53;  // the log gets a line every second step
    recipe.valid_every = 5;
    const Scratch scratch;
    const RunResult result = run_in(scratch.path("whole"), recipe, {.validation = misleading_pairs()});

    const RunLog log = read_run_log(scratch.path("whole"));
    CHECK(log.finished);
    CHECK(log.seconds > 0);
    CHECK(log.run.model == "rnnsearch");
    CHECK(log.run.max_length == 50);
    CHECK(log.training.size() == 106);
    CHECK(log.validation.size() == 53 + 42 - 10);  // multiples of 4 or of 5
    LogPoint best = log.validation[0];
    for (const LogPoint& point : log.validation) best = point.loss < best.loss ? point : best;
    REQUIRE(best.step > 4);
    REQUIRE(best.step < 101);
    CHECK(result.best.value_or(LogPoint()).step == best.step);
    const TranslationModel& model = result.model;
    CHECK(mean_loss(*model.translator, encode_pairs(misleading_pairs(), model.codecs)) == Approx(best.loss));

    SECTION("without a folder too") {
        CHECK(weights_of(run_training(recipe, number_pairs(), {.validation = misleading_pairs()}).model) ==
              weights_of(model));
    }
    SECTION("and after a crash, with no line of the log repeated or torn") {
        const std::string folder = scratch.path("crashed");
        const auto crash = [](Index step, const StepReport&, const TranslationModel&) {
            if (step == 150) throw Error("crash");
        };
        CHECK_THROWS(run_in(folder, recipe,
                            {.validation = misleading_pairs(), .checkpoint_every = 101, .on_step = crash}));
        std::ofstream(folder + "/log.jsonl", std::ios::app) << R"({"event": "tra)";
        CHECK(read_run_log(folder).training.back().step == 150);
        CHECK_FALSE(read_run_log(folder).finished);

        CHECK(weights_of(run_in(folder, recipe, {.validation = misleading_pairs()}).model) ==
              weights_of(model));
        CHECK(curves_of(folder) == curves_of(scratch.path("whole")));
    }
}

TEST_CASE("averaging keeps the mean of the last steps' weights", "[run]") {
    Recipe recipe = small_recipe();
    const std::vector<double> last = weights_of(train(recipe, number_pairs()));
    recipe.average = 0.25;
    std::vector<std::vector<double>> seen;
    const auto watch = [&](Index, const StepReport&, const TranslationModel& model) {
        seen.push_back(weights_of(model));
    };
    const std::vector<double> mean =
        weights_of(run_training(recipe, number_pairs(), {.on_step = watch}).model);
    CHECK(seen.back() == last);  // training itself is unchanged
    for (std::size_t i = 0; i < mean.size(); ++i)
        REQUIRE(std::abs(mean[i] - (seen[9][i] + seen[10][i] + seen[11][i]) / 3) < 1e-6);
}

TEST_CASE("a resumed run keeps its shards and names every other difference", "[run]") {
    Recipe recipe = small_recipe();
    recipe.training.shards = 3;
    const std::vector<double> expected = weights_of(train(recipe, number_pairs()));
    const Scratch scratch;
    const std::string folder = scratch.path("run");
    std::atomic<bool> stop = false;
    run_in(folder, recipe,
           {.stop = &stop,
            .on_step = [&](Index step, const StepReport&, const TranslationModel&) { stop = step == 5; }});

    Recipe other = recipe;
    other.model.hidden = 9;
    other.training.rate = 0.5;
    other.training.shards = 2;
    other.form = Form::fused;
    CHECK_THROWS_WITH(run_in(folder, other),
                      mentions("--hidden was 7 and is now 9") && mentions("--rate was 0.02 and is now 0.5") &&
                          mentions("--shards was 3 and is now 2") && mentions("--reference was true"));
    std::vector<SentencePair> pairs = number_pairs();
    std::swap(pairs[3], pairs[4]);
    CHECK_THROWS_WITH(run_in(folder, recipe, {}, pairs), mentions("the training data was 30 pairs"));
    CHECK_THROWS_WITH(run_in(folder, recipe, {.validation = misleading_pairs()}),
                      mentions("the validation data was none and is now 3 pairs"));

    recipe.training.shards = 0;
    CHECK(weights_of(run_in(folder, recipe).model) == expected);
}

TEST_CASE("a damaged checkpoint is refused, and the folder left alone", "[run]") {
    const Scratch scratch;
    const std::string folder = scratch.path("run"), checkpoint = folder + "/checkpoint.safetensors";
    run_in(folder, small_recipe(), {.stop_after = 5});
    const std::string model = contents_of(folder + "/model.safetensors"),
                      log = contents_of(folder + "/log.jsonl");
    std::string cause;
    SECTION("cut off") {
        std::filesystem::resize_file(checkpoint, std::filesystem::file_size(checkpoint) - 1);
        cause = "cut off";
    }
    SECTION("a model in its place") {
        scratch.write("run/checkpoint.safetensors", model);
        cause = "not a checkpoint";
    }
    SECTION("newer") {
        edit_safetensors(checkpoint, [](StoredFile& file) { file.metadata["format_version"] = "2"; });
        cause = "newer Heed";
    }
    SECTION("not finite") {
        edit_safetensors(checkpoint, [](StoredFile& file) {
            file.tensors.rbegin()->second.fill(NAN);
            file.metadata.erase("checksum");
        });
        cause = "not finite";
    }
    SECTION("changed") {
        edit_safetensors(checkpoint, [](StoredFile& file) { file.tensors.rbegin()->second.fill(1); });
        cause = "with --init";
    }
    SECTION("removed") {
        std::filesystem::remove(checkpoint);
        cause = "holds a model but no";
    }
    CHECK_THROWS_WITH(run_in(folder, small_recipe()), mentions("checkpoint.safetensors") && mentions(cause));
    CHECK(contents_of(folder + "/model.safetensors") == model);
    CHECK(contents_of(folder + "/log.jsonl") == log);
}

TEST_CASE("weights that give no finite loss never replace a good model", "[run]") {
    // Without validation every checkpoint saves the model; 8 ends an epoch; at 7 nothing is due.
    const auto [validates, every, ruined, message] = GENERATE(table<bool, Index, Index, std::string>(
        {{false, 1, 7, "after step 7"}, {true, 1, 8, "after step 8"}, {false, 3, 7, "step 8: the loss"}}));
    const Scratch scratch;
    const std::string folder = scratch.path("run");
    std::string model, checkpoint;
    RunOptions options{.hold_out = validates, .checkpoint_every = every};
    options.on_step = [&, at = ruined](Index step, const StepReport&, const TranslationModel& live) {
        if (step != at) return;
        model = contents_of(folder + "/model.safetensors");
        checkpoint = contents_of(folder + "/checkpoint.safetensors");
        const Tensor bias = live.translator->parameter("decoder.output.bias");
        bias.fill(3e38);  // finite, but the loss of </s> is not
        bias.set({end_id}, -3e38);
    };
    CHECK_THROWS_WITH(run_in(folder, small_recipe(), options), mentions(message) && mentions("lower"));
    CHECK(contents_of(folder + "/model.safetensors") == model);
    CHECK(contents_of(folder + "/checkpoint.safetensors") == checkpoint);
    CHECK_NOTHROW(load_model(folder));
}

TEST_CASE("a folder serves one run at a time, and is replaced only on request", "[run]") {
    const Scratch scratch;
    const std::string path = scratch.path("runs/first");
    {
        const RunFolder folder(path);
        CHECK_THROWS_WITH(RunFolder(path, IfExists::overwrite), mentions("another run is using"));
    }
    CHECK_FALSE(std::filesystem::exists(path));  // nothing was trained

    const Recipe recipe = small_recipe();
    const std::vector<SentencePair> pairs = number_pairs();
    // [resume]
    const RunFolder folder(path, IfExists::resume);
    const RunResult result =
        run_training(recipe, pairs, {.hold_out = true, .folder = &folder, .stop_after = 5});
    const RunLog log = read_run_log(path);
    // [/resume]
    CHECK_FALSE(result.finished);
    CHECK(log.run.training_examples == 29);
    CHECK(log.run.validation_examples == 1);

    const std::string other = scratch.path("other");
    run_in(other, small_recipe());
    scratch.write("other/notes.txt", "mine");
    CHECK_THROWS_WITH(RunFolder(other), mentions("already holds a run"));
    const RunFolder again(other, IfExists::overwrite);
    CHECK_THROWS_WITH(run_training(small_recipe(), {}, {.folder = &again}), mentions("no pair is left"));
    CHECK(read_run_log(other).finished);  // a run that could not start has replaced nothing
    CHECK(run_training(small_recipe(), number_pairs(), {.folder = &again, .stop_after = 2}).steps_done == 2);
    CHECK(read_run_log(other).training.size() == 2);
    CHECK(contents_of(other + "/notes.txt") == "mine");
}

TEST_CASE("pairs are selected by length, then repeats, then number", "[run]") {
    std::vector<SentencePair> pairs{{"a b.", "c"}, {"a b c.", "d"}, {"A  b.", "c"}, {"e", "f g h i"},
                                    {" ", "j"},    {"a b.", "k"},   {"l", "m"}};
    const LeftOut left_out =
        select_pairs(pairs, {.max_length = 3, .distinct = true, .max_pairs = 2}, {.lowercase = true});
    CHECK(pairs == std::vector<SentencePair>{{"a b.", "c"}, {"a b.", "k"}});
    CHECK(left_out.too_long == 2);
    CHECK(left_out.repeated == 1);
    CHECK(left_out.empty == 1);
    CHECK(left_out.beyond_limit == 1);
}

TEST_CASE("a bad recipe is refused before any work", "[run]") {
    for (const std::string& name : preset_names()) CHECK_NOTHROW(validate(preset(name)));
    CHECK_THROWS_WITH(preset("huge"), mentions("tiny, small, paper"));
    const auto check = [](const std::string& message, const std::function<void(Recipe&)>& change) {
        Recipe recipe = small_recipe();
        change(recipe);
        CHECK_THROWS_WITH(train(recipe, number_pairs()), mentions(message));
    };
    check("average is nan", [](Recipe& recipe) { recipe.average = NAN; });
    check("max_length is 0", [](Recipe& recipe) { recipe.pairs.max_length = 0; });
    check("30 have more than 1 words", [](Recipe& recipe) { recipe.pairs.max_length = 1; });
    check("default, paper", [](Recipe& recipe) { recipe.initialization = "zero"; });
    check("not UTF-8", [](Recipe& recipe) { recipe.model.options["name"] = "caf\xe9"; });
    CHECK_THROWS_WITH(detail::require_memory_for(Linear(Scope({.initialize = false}), 10'000, 10'000), "adam",
                                                 /*gradients=*/9997),
                      mentions("10000 copies of the weights"));  // 4 TB
    check("the limit of 2000000000", [](Recipe& recipe) { recipe.model.hidden = max_layer_size; });
}

TEST_CASE("a run starts from a trained model, and resumes without it", "[run]") {
    const Scratch scratch;
    const std::string first = scratch.path("first");
    const TranslationModel initial = run_in(first, small_recipe()).model;

    Recipe recipe{.training = small_recipe().training, .form = GENERATE(Form::reference, Form::fused)};
    recipe.initial_model = first;
    recipe.frozen = {GENERATE("encoder", "decoder"), "decoder.output.bias"};
    const std::vector<SentencePair> pairs{{"one ten.", "un dix."}, {"two.", "deux."}};
    const TranslationModel tuned = run_in(scratch.path("whole"), recipe, {}, pairs).model;
    CHECK(tuned.config.hidden == initial.config.hidden);
    CHECK(tuned.codecs.target.vocabulary() == initial.codecs.target.vocabulary());
    for (const auto& [name, tensor] : tuned.translator->parameters()) {
        const bool frozen = name.starts_with(recipe.frozen[0]) || name == recipe.frozen[1];
        CHECK((tensor.to_vector() == initial.translator->parameter(name).to_vector()) == frozen);
        CHECK(tensor.requires_grad());
    }

    run_in(scratch.path("paused"), recipe, {.stop_after = 1}, pairs);
    std::filesystem::remove_all(first);
    Recipe thawed = recipe;
    thawed.frozen.clear();
    CHECK_THROWS_WITH(run_in(scratch.path("paused"), thawed, {}, pairs), mentions("is now nothing"));
    CHECK(weights_of(run_in(scratch.path("paused"), recipe, {}, pairs).model) == weights_of(tuned));
}

TEST_CASE("a checkpoint that is older than a setting had its default", "[run]") {
    const Scratch scratch;
    const std::string folder = scratch.path("run");
    Recipe recipe = small_recipe();
    run_in(folder, recipe, {.stop_after = 5});
    edit_safetensors(folder + "/checkpoint.safetensors", [](StoredFile& file) {
        const std::string setting = R"("--warmup":"0",)";
        file.metadata["run"].erase(file.metadata["run"].find(setting), setting.size());
        file.metadata.erase("checksum");
    });
    recipe.training.warmup = 3;
    CHECK_THROWS_WITH(run_in(folder, recipe), mentions("--warmup was 0 and is now 3"));
    CHECK(run_in(folder, small_recipe()).finished);
}
