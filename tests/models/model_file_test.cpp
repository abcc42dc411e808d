#include "models/saved_model.hpp"

#include <cmath>

#include "data/lines.hpp"
#include "models/language_model.hpp"
#include "models/translation_model.hpp"
#include "tests/catch.hpp"
#include "tests/models/small_runs.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

const std::filesystem::path format_1 = HEED_SOURCE_DIR "/tests/models/format-1";

std::vector<SentencePair> fixture_pairs() {
    return read_corpus({format_1 / "pairs.en", format_1 / "pairs.fr"}).pairs;
}

void check_scores(const TranslationModel& model, const std::string& recorded, double margin) {
    const std::vector<std::string> expected = read_lines(format_1 / recorded);
    const auto found = score(*model.translator, encode_pairs(fixture_pairs(), model.codecs), {.threads = 1});
    REQUIRE(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        CHECK(found[i].log_probability == Approx(std::stod(expected[i])).margin(margin));
    }
}

}  // namespace

TEST_CASE("a model file gives back the model, in either form", "[model file]") {
    Recipe recipe = small_recipe();
    recipe.model.model = GENERATE("rnnsearch", "rnnencdec", "transformer");
    recipe.text.tokenizer = GENERATE("words", "bpe", "space");
    recipe.text.lowercase = recipe.model.tie_embeddings = recipe.text.tokenizer == "bpe";
    if (recipe.model.model != "transformer") recipe.model.options = {{"note", "a \"quoted\" é"}};
    const TranslationModel model = train(recipe, number_pairs());
    const Scratch scratch;
    save_model(model, scratch.path("first"));

    const TranslationModel loaded = load_model(scratch.path("first"));
    CHECK_FALSE(loaded.translator->is_training());
    CHECK(loaded.config.options == recipe.model.options);
    CHECK(loaded.codecs.source.encode("Two seven.") == model.codecs.source.encode("Two seven."));
    CHECK(loaded.translate("two one.") == model.translate("two one."));

    save_model(load_model(scratch.path("first"), Form::fused), scratch.path(""));  // a folder
    CHECK(contents_of(scratch.path("model.safetensors")) == contents_of(scratch.path("first")));
    CHECK(weights_of(load_model(scratch.path(""))) == weights_of(model));
}

TEST_CASE("a model file has the documented tensors and metadata", "[model file]") {
    const TranslationModel model = train(small_recipe(), number_pairs());
    const Scratch scratch;
    save_model(model, scratch.path("model"));
    const SafetensorsReader file(scratch.path("model"));

    const Index words = 11, m = 6, n = 7, l = 6, a = 5;
    std::map<std::string, Shape> shapes{{"encoder.embedding.weight", {words, m}},
                                        {"decoder.embedding.weight", {words, m}},
                                        {"decoder.initial.weight", {n, n}},
                                        {"decoder.initial.bias", {n}},
                                        {"decoder.attention.query.weight", {a, n}},
                                        {"decoder.attention.key.weight", {a, 2 * n}},
                                        {"decoder.attention.key.bias", {a}},
                                        {"decoder.attention.energy.weight", {1, a}},
                                        {"decoder.readout.weight", {2 * l, n + m + 2 * n}},
                                        {"decoder.readout.bias", {2 * l}},
                                        {"decoder.output.weight", {words, l}},
                                        {"decoder.output.bias", {words}}};
    for (const std::string gru : {"encoder.forward_gru", "encoder.backward_gru", "decoder.gru"}) {
        shapes[gru + ".weight_ih"] = {3 * n, gru == "decoder.gru" ? m + 2 * n : m};
        shapes[gru + ".weight_hh"] = {3 * n, n};
        shapes[gru + ".bias_ih"] = {3 * n};
    }
    std::map<std::string, Shape> found;
    for (const auto& [name, entry] : file.entries()) found[name] = entry.shape;
    CHECK(found == shapes);
    CHECK(file.metadata().at("format_version") == "1");
    CHECK(file.metadata().at("target_vocabulary").starts_with(R"(["<pad>","<unk>","<s>","</s>",)"));
}

TEST_CASE("translate_all keeps each sentence's place", "[model file]") {
    const TranslationModel model = load_model(format_1);
    const std::string sentence = fixture_pairs()[0].source, translation = model.translate(sentence);
    REQUIRE_FALSE(translation.empty());
    CHECK(model.translate_all({"", sentence, " \t"}) == std::vector<std::string>{"", translation, ""});
    CHECK(model.translate_all({}).empty());
    CHECK_THROWS_WITH(model.translate_all({"", std::string(1001, '!')}), mentions("sentence 2 has 1001"));
    CHECK_THROWS_WITH(TranslationModel().translate("a"), mentions("no translator"));
}

TEST_CASE("a damaged model file is refused by name and cause", "[model file]") {
    const Scratch scratch;
    const std::string whole = contents_of(format_1 / model_file_name), path = scratch.path("bad.safetensors");
    const auto check_refusal = [&](const std::string& cause) {
        CHECK_THROWS_WITH(load_model(path), mentions(path) && mentions(cause));
    };
    const auto after = [&](const std::string& cause, const std::function<void(StoredFile&)>& damage) {
        edit_safetensors(scratch.write("bad.safetensors", whole), damage);
        check_refusal(cause);
    };
    const auto with_entry = [&](const std::string& key, const std::string& value, const std::string& cause) {
        after(cause, [&](StoredFile& file) { file.metadata[key] = value; });
    };
    const auto with_config = [&](const std::string& field, const std::string& cause) {
        after(cause, [&](StoredFile& file) {  // of two fields with one name, the later counts
            std::string& config = file.metadata["config"];
            config.insert(config.size() - 1, ", " + field);
        });
    };

    SECTION("missing") {
        check_refusal("No such file");
        CHECK_THROWS_WITH(load_model(scratch.path("")), mentions("has no model.safetensors"));
    }
    SECTION("cut off") {
        for (std::size_t size = 0; size < whole.size(); size += 1 + size / 3) {
            scratch.write("bad.safetensors", whole.substr(0, size));
            check_refusal("cut off");
        }
    }
    SECTION("foreign") {
        scratch.write("bad.safetensors", "The cat sleeps.\tLe chat dort.\n");
        check_refusal("not a safetensors file");
        after("not a Heed model", [](StoredFile& file) { file.metadata = {{"format", "pt"}}; });
        scratch.write("bad.safetensors", contents_of(format_1 / checkpoint_file_name));
        check_refusal("this is a checkpoint");
    }
    SECTION("newer") {
        with_entry("format_version", "2", "needs a newer Heed");
        for (const char* version : {"", "0", "1.5", "one", "99999999999999999999"}) {
            with_entry("format_version", version, "must be a whole number");
        }
    }
    SECTION("inconsistent") {
        const std::string bias = "decoder.output.bias";
        after(bias + "' is missing", [&](StoredFile& file) { file.tensors.erase(bias); });
        after("'extra' is no part", [](StoredFile& file) { file.tensors["extra"] = Tensor::zeros({1}); });
        after(bias, [&](StoredFile& file) { file.tensors[bias] = Tensor::zeros({3}); });
        after("must be float32",
              [&](StoredFile& file) { file.tensors[bias] = file.tensors[bias].to(DType::int32); });
        after("no target_vocabulary", [](StoredFile& file) { file.metadata.erase("target_vocabulary"); });
        with_entry("source_vocabulary", R"(["<pad>","<unk>","<s>","</s>","a"])", "encoder.embedding.weight");
        with_entry("config", "{", "config is not a JSON object");
        with_entry("config", R"({"tokenizer": "words"})", "config has no \"model\"");
        with_config(R"("hidden": "8")", "\"hidden\" must be a whole number");
        with_config(R"("hidden": -8)", "hidden size is -8");
        with_config(R"("model": "perceiver")", "no model called 'perceiver'");
        with_config(R"("model": "rnnencdec")", "decoder.gru.weight_ih");
        with_config(R"("tokenizer": "bpe")", "bpe_merges");
    }
    SECTION("not finite") {
        const double value = GENERATE(NAN, -INFINITY);
        after("'decoder.gru.bias_ih' holds a number that is not finite",
              [&](StoredFile& file) { file.tensors["decoder.gru.bias_ih"].set({5}, value); });
    }
    SECTION("oversized") {
        with_config(R"("hidden": 16384)", "[49152, ");
        with_config(R"("hidden": 1000000000000)", "must be from 1 to 16384");
        with_config(R"("hidden": 18446744073709551615)", "must be a whole number");
        with_config(R"("notes": ")" + std::string(70'000, 'x') + '"', "the limit is 65536");
        with_config(R"("notes": )" + std::string(20'000, '['), "nested more than 8 deep");
    }
}

TEST_CASE("a config needs only the six required fields, and may have others", "[model file]") {
    const Scratch scratch;
    edit_safetensors(scratch.write("model", contents_of(format_1 / model_file_name)), [](StoredFile& file) {
        file.metadata["config"] = R"({"model": "rnnsearch", "embedding": 6, "hidden": 8, "maxout": 5,
                                      "alignment": 7, "tokenizer": "words", "author": [1, {}]})";
    });
    check_scores(load_model(scratch.path("model")), "model.scores", 1e-3);
}

TEST_CASE("a model that could not be loaded is not saved", "[model file]") {
    const Scratch scratch;
    const std::string path = scratch.write("model", "the earlier model");
    TranslationModel model = load_model(format_1);
    model.translator->parameter("decoder.output.bias").set({0}, NAN);
    CHECK_THROWS_WITH(save_model(model, path), mentions("not finite"));
    model.codecs = {};
    CHECK_THROWS_WITH(save_model(model, path), mentions("the vocabularies 4 and 4"));
    CHECK(contents_of(path) == "the earlier model");
}

TEST_CASE("format 1 models give the scores that they always gave", "[model file]") {
    const Form form = GENERATE(Form::reference, Form::fused);
    check_scores(load_model(format_1, form), "model.scores", 1e-3);
    check_scores(load_model(format_1 / "bpe.safetensors", form), "bpe.scores", 1e-3);
}

TEST_CASE("a format 1 checkpoint resumes to the scores that it always gave", "[model file]") {
    const Scratch scratch;
    for (const char* name : {model_file_name, checkpoint_file_name})
        scratch.write(name, contents_of(format_1 / name));
    const Recipe recipe{.model = {.embedding = 6, .hidden = 8, .maxout = 5, .alignment = 7},
                        .training = {.max_steps = 40, .batch_size = 8, .rate = 0.03, .threads = 1},
                        .average = 0.3};
    const RunFolder folder(scratch.path(""), IfExists::resume);
    Index first_step = 0;
    const RunResult result = run_training(
        recipe, fixture_pairs(),
        {.validation = fixture_pairs(), .folder = &folder, .on_start = [&](const RunStart& start) {
             first_step = start.steps_done;
         }});
    CHECK(first_step == 30);
    check_scores(result.model, "resumed.scores", 1e-2);  // ten steps let rounding grow
}

TEST_CASE("a model saved as F16 opens with its weights rounded, and passes its checksum", "[model file]") {
    const TranslationModel model = load_model(format_1 / "model.safetensors");
    const Scratch scratch;
    save_model(model, scratch.path("half"), StoredType::float16);
    const TranslationModel half = load_model(scratch.path("half"));
    for (const auto& [name, tensor] : model.translator->parameters()) {
        const Tensor error = abs(half.translator->parameter(name) - tensor);
        CHECK(max(error).item() > 0);
        CHECK(max(error - abs(tensor) / 2048).item() <= 3e-8);  // F16 has 11 bits
    }
    check_scores(half, "model.scores", 0.05);

    std::string damaged = contents_of(scratch.path("half"));
    damaged[damaged.size() - 2] ^= 1;
    CHECK_THROWS_WITH(load_model(scratch.write("damaged", damaged)), mentions("checksum"));
}

TEST_CASE("stored Transformers open, with the scores that they had", "[model file]") {
    const std::string name =
        GENERATE("../transformers/project", "../transformers/project-tied", "../transformers/half");
    check_scores(load_model(format_1 / (name + ".safetensors"), GENERATE(Form::reference, Form::fused)),
                 name + ".scores", 1e-3);
}

TEST_CASE("every reader opens what every writer wrote, and a file says what it holds", "[model file]") {
    const Scratch scratch;
    const std::string path = scratch.path("model");
    const LanguageModelConfig config{
        .tokens = 5, .layers = 1, .blocks = {.width = 4, .heads = 2, .feed_forward = 3}};
    const LanguageModel model(Scope({.seed = 2}), config);
    const StoredType type = GENERATE(StoredType::exact, StoredType::float16);
    save(model, path, {{"run", "third"}}, type);

    SavedModel saved(path);
    CHECK(saved.kind() == "language model");
    CHECK(saved.metadata() == Metadata{{"run", "third"}});
    LanguageModel copy(Scope(), config);
    saved.load_into(copy);
    const Tensor error = abs(copy.parameter("output.weight") - model.parameter("output.weight"));
    CHECK(max(error).item() <= (type == StoredType::exact ? 0 : 3e-4));
    CHECK_THROWS_WITH(load_model(path), mentions("not a translator: it holds a language model"));
    CHECK_THROWS_WITH(save(model, path, {{"checksum", "mine"}}), mentions("'checksum' is Heed's own"));

    // A file of format 1 has no kind.
    CHECK(SavedModel(SafetensorsReader(format_1 / "checkpoint.safetensors")).kind() == "checkpoint");
    CHECK(SavedModel(format_1).kind() == "translator");
    const TranslationModel translator = load_model(format_1);
    save(*translator.translator, path, load(*translator.translator, format_1 / "model.safetensors"));
    check_scores(load_model(path), "model.scores", 1e-3);
}
