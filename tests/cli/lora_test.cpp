// heed train --lora, adapters as files, and heed plot.
#include <algorithm>
#include <filesystem>

#include "nn/serialize.hpp"
#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

using Words = std::vector<std::string>;

Outcome train_lora(const std::string& base, const std::string& out, const Words& more = {}) {
    Words words{"train",
                "--init",
                base,
                "--lora",
                "2",
                "--out",
                out,
                "--train",
                "builtin:valid",
                "--valid",
                "none",
                "--max-pairs",
                "64",
                "--batch-size",
                "16",
                "--max-steps",
                "8",
                "--threads",
                "2"};
    words.insert(words.end(), more.begin(), more.end());
    return succeeds(words);
}

std::map<std::string, heed::Tensor> tensors_of(const std::string& path) {
    return heed::SafetensorsReader(path).read_all();
}

}  // namespace

TEST_CASE("a LoRA run trains only adapters, and resumes and opens without its base") {
    const Scratch scratch;
    const std::string base = scratch.path("base.safetensors"), whole = scratch.path("whole"),
                      paused = scratch.path("paused");
    succeeds({"export", small_model(GENERATE("rnnsearch", "transformer")), "--out", base});
    CHECK_THAT(train_lora(base, whole).err, mentions("Frozen: "));
    train_lora(base, paused, {"--stop-after", "3"});
    const auto before = tensors_of(base);
    std::filesystem::remove(base);

    CHECK_THAT(refusal({"train", "--out", paused, "--resume", "--lora", "4"}), mentions("rank 2, not 4"));
    succeeds({"train", "--out", paused, "--resume"});
    CHECK(contents_of(paused + "/model.safetensors") == contents_of(whole + "/model.safetensors"));
    succeeds({"translate", paused}, "The cat sleeps.\n");

    const auto after = tensors_of(paused + "/model.safetensors");
    for (const auto& [name, x] : before) CHECK(after.at(name).to_vector() == x.to_vector());
    CHECK(max(abs(after.at("decoder.output.weight_lora_b"))).item() > 0);
}

TEST_CASE("exported adapters apply to their base and to no other, and merge") {
    const Scratch scratch;
    const std::string run = scratch.path("run"), adapters = scratch.path("a.safetensors"),
                      merged = scratch.path("m.safetensors");
    const std::string pairs = scratch.write("pairs.tsv", "The cat sleeps.\tLe chat dort.\n");
    train_lora(small_model(), run);
    succeeds({"export", run, "--adapters", "--out", adapters});
    for (const auto& entry : tensors_of(adapters)) CHECK_THAT(entry.first, mentions("_lora_"));

    const std::string tuned = succeeds({"score", run, pairs}).out;
    CHECK(succeeds({"score", small_model(), pairs}).out != tuned);
    CHECK(succeeds({"score", small_model(), adapters, pairs}).out == tuned);
    succeeds({"export", small_model(), adapters, "--merge", "--out", merged});
    CHECK_FALSE(tensors_of(merged).contains("decoder.output.weight_lora_a"));
    CHECK(std::abs(std::stod(succeeds({"score", merged, pairs}).out) - std::stod(tuned)) < 1e-3);

    CHECK_THAT(refusal({"translate", merged, adapters}), mentions("trained on another base model"));
    CHECK_THAT(refusal({"translate", adapters}), mentions("Name their base model first"));
    CHECK_THAT(refusal({"export", merged, "--adapters", "--out", scratch.path("none")}),
               mentions("no LoRA adapters"));
    CHECK_THAT(refusal({"train", "--train", pairs, "--lora", "2", "--out", scratch.path("new")}),
               mentions("--init"));
}

TEST_CASE("plot draws the loss and a program's measures, of runs old and new") {
    const Scratch scratch;
    const std::string log =
        scratch.write("<b>.jsonl", lines_of(contents_of(small_model() + "/log.jsonl"))[0] + R"(
{"event":"train","step":10,"epoch":1,"seconds":1,"loss":4,"rate":0.1}
{"event":"train","step":20,"epoch":2,"seconds":2,"loss":0,"rate":0.1}

{"event":"valid","step":20,"epoch":2,"seconds":2,"loss":2,"accuracy":0.5,"best":true})");
    const Words drawn = lines_of(succeeds({"plot", log}).out);
    CHECK(drawn[0] == "loss");
    CHECK(drawn[1].starts_with("         4 ┤"));
    CHECK(drawn[9].ends_with(" o"));
    CHECK(drawn[17].ends_with("·"));
    CHECK(std::ranges::count(drawn, "accuracy") == 1);
    CHECK(std::ranges::count(drawn, "rate") == 0);
    CHECK(lines_of(succeeds({"plot", log, "--measure", "rate", "--log"}).out)[0] == "rate");

    const std::string stored = HEED_SOURCE_DIR "/tests/stored/classifier";
    succeeds({"plot", log, stored, "--out", scratch.path("curves.svg")});
    const std::string svg = contents_of(scratch.path("curves.svg"));
    CHECK_THAT(svg, mentions(">accuracy<") && mentions("&lt;b&gt;") && !mentions("<b>"));

    CHECK_THAT(refusal({"plot", log, "--measure", "bleu"}), mentions("they have accuracy, loss, rate"));
    CHECK_THAT(refusal({"plot", log, "--out", scratch.path("curves.png")}), mentions("should end with .svg"));
    CHECK_THAT(refusal({"plot", scratch.path("missing")}), mentions("cannot open"));
}
