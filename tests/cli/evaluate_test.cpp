// heed evaluate, heed align, heed report and ./run paper, as a user runs them.
#include <nlohmann/json.hpp>

#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

const std::string sources = "The cat sleeps.\nAda sees 42 dogs.\n";
const std::string references = "Le chat dort.\nAda voit 42 chiens.\n";
const std::string pairs = "The cat sleeps.\tLe chat dort.\nAda sees 42 dogs.\tAda voit 42 chiens.\n";

}  // namespace

TEST_CASE("evaluate gives what translate and bleu give") {
    const Scratch scratch;
    const std::string en = scratch.write("en", sources), fr = scratch.write("fr", references);
    const std::string tokenize = GENERATE("13a", "none");
    const Json found = Json::parse(
        succeeds({"evaluate", small_model(), en, fr, "--json", "--tokenize", tokenize, "--translations",
                  scratch.path("out"), "--train", scratch.write("seen", "Ada is.\tAda est.\n")})
            .out);
    const std::string translations = succeeds({"translate", small_model()}, sources).out;
    CHECK(contents_of(scratch.path("out")) == translations);
    const Json bleu = Json::parse(succeeds({"bleu", fr, "--json", "--tokenize", tokenize}, translations).out);
    CHECK(found["bleu"].get<double>() == Approx(bleu["score"].get<double>()).margin(0.01));
    CHECK_THAT(found["bleu_signature"].get<std::string>(), mentions("tok:" + tokenize));
    CHECK(found["by_length"][0]["sentences"] == 2);
    CHECK(found["names_kept"]["total"] == 2);
    CHECK(found["unseen_names_kept"]["total"] == 1);
    CHECK(found["alignment_error_rate"].is_null());

    CHECK_THAT(refusal({"evaluate", small_model(), en, fr, "--translations", fr}), mentions("is an input"));
    CHECK(contents_of(fr) == references);
}

TEST_CASE("the built-in corpus brings its own links") {
    const Outcome outcome =
        succeeds({"evaluate", small_model(), "builtin:valid", "--beam", "1", "--threads", "1"});
    for (const char* part :
         {"95% interval", "chrF", "Perplexity", "Alignment error rate", "diagonal", "51-60"}) {
        CHECK_THAT(outcome.out, mentions(part));
    }
    CHECK_THAT(outcome.err, mentions("generated"));
}

TEST_CASE("the links that align writes are the ones that evaluate reads") {
    const Scratch scratch;
    const std::string units = GENERATE("words", "spaces");
    const std::string padding = GENERATE(as<std::string>{}, "", "\n");
    const std::string rows = padding + pairs + padding;
    const std::string corpus = scratch.write("test.tsv", rows);
    const std::string links =
        succeeds({"align", small_model(), "--format", "links", "--units", units}, rows).out;
    CHECK(lines_of(links).size() == lines_of(rows).size());
    const Arguments arguments{
        "evaluate", small_model(), corpus,  "--links", scratch.write("links", links + "\n"),
        "--units",  units,         "--json"};
    CHECK(Json::parse(succeeds(arguments).out)["alignment_error_rate"] == 0);
}

TEST_CASE("gold links that do not fit are refused") {
    const Scratch scratch;
    const std::string corpus = scratch.write("test.tsv", pairs);
    const auto with = [&](const std::string& links) {
        return refusal({"evaluate", small_model(), corpus, "--links", scratch.write("links", links)});
    };
    CHECK_THAT(with("0-0\n"), mentions("has 1 lines"));
    CHECK_THAT(with("0-0\n0:0\n"), mentions("links, line 2"));
    CHECK_THAT(with("0-0\n0-0\n"), mentions("--units spaces"));
}

TEST_CASE("align takes a sentence as an argument or on standard input, with or without a translation") {
    const Json own = Json::parse(succeeds({"align", small_model(), "--json"}, "The cat sleeps.\n").out);
    CHECK(own["source"] == Json{"The", "cat", "sleeps", ".", "</s>"});
    CHECK(own["translation"].get<std::string>() + "\n" ==
          succeeds({"translate", small_model()}, "The cat sleeps.\n").out);
    CHECK(own["weights"].size() == own["target"].size());

    const Outcome given = succeeds({"align", small_model(), "The 猫 sleeps.", "Le chat dort."});
    CHECK_THAT(given.out, mentions("猫") && mentions("chat"));
    CHECK_THAT(given.err, mentions("<unk>: 猫"));
    for (const std::string separator : {"\t", " ||| "}) {
        CHECK(succeeds({"align", small_model()}, "The 猫 sleeps." + separator + "Le chat dort.\r\n").out ==
              given.out);
    }
}

TEST_CASE("align saves a picture, or says why there is none") {
    const Scratch scratch;
    const std::string picture = scratch.path("cat.SVG");
    CHECK(succeeds({"align", small_model(), "A <cat>.", "--out", picture}).out.empty());
    CHECK_THAT(contents_of(picture), mentions("<svg") && mentions("&lt;"));
    CHECK_THAT(refusal({"align", small_model(), "--format", "svg"}, sources),
               mentions("line 2: an SVG holds one"));
    CHECK_THAT(refusal({"align", small_model(), "A cat.", "--out", scratch.path("cat.png")}),
               mentions(".svg"));
    CHECK_THAT(refusal({"align", small_model()}, "\n"), mentions("no sentence"));
    CHECK_THAT(refusal({"align", small_model("rnnencdec"), "A cat."}), mentions("one fixed vector"));
}

TEST_CASE("report names its runs, and saves its scores and figures beside the page") {
    const Scratch scratch;
    const std::string corpus = scratch.write("test.tsv", pairs),
                      model_file = small_model() + "/model.safetensors";
    const Outcome outcome = succeeds({"report", small_model("rnnencdec"), small_model(), model_file, "--test",
                                      corpus, "--tokenize", "none", "--out", scratch.path("new/page.html")});
    CHECK_THAT(outcome.out, mentions("RNNencdec-50") && mentions("tok:none"));
    const Json scores = Json::parse(contents_of(scratch.path("new/page-scores.json")));
    CHECK(scores.at("RNNsearch-50") == scores.at("RNNsearch"));
    CHECK(scores.at("RNNsearch") ==
          Json::parse(succeeds({"evaluate", model_file, corpus, "--tokenize", "none", "--json"}).out));
    for (const std::string figure : {"bleu", "bleu-by-length", "training-loss", "alignment"}) {
        CHECK_THAT(contents_of(scratch.path("new/page-" + figure + ".svg")), mentions("</svg>"));
    }
    CHECK_THAT(refusal({"report", model_file, "--test", corpus, "--name", "a", "--name", "b"}),
               mentions("2 names for 1"));
    CHECK_THAT(refusal({"report", model_file, "--test", corpus, "--out", scratch.path("new")}),
               mentions("is a folder"));
}

TEST_CASE("the report works in a browser, and sentences stay text there") {
    if (run_shell("command -v chromium && command -v python3").status != 0) {
        WARN("skipped: chromium or python3 is not on the PATH");
        return;
    }
    const Scratch scratch;
    const std::string sentence =
        R"(</script><script>document.title="x"</script> <img src=x> cats &amp; 'dogs' & "birds")";
    std::string sixty_words;
    for (int i = 0; i < 12; ++i) sixty_words += "the cat sees the dog ";
    const std::string page = scratch.path("report.html");
    succeeds({"report", small_model("rnnencdec"), small_model(), "--out", page, "--title", sentence,
              "--format", "tsv", "--sentences", scratch.write("own", sentence + "\n\n" + sixty_words),
              "--test", scratch.write("test.tsv", pairs + sentence + "\t" + sentence + "\n")});
    const Outcome browser =
        run_shell("python3 '" HEED_SOURCE_DIR "/tests/cli/browse_report.py' '" + page + "'", sentence);
    INFO(browser.err);
    CHECK(browser.status == 0);
}

TEST_CASE("paper trains four models on a corpus, continues where it stopped, and writes the report") {
    const Scratch scratch;
    scratch.write("my pairs.tsv", succeeds({"data", "builtin:valid", "--print"}).out);
    const std::string paper =
        "cd '" + scratch.path("") +
        "' && bash '" HEED_SOURCE_DIR
        "/bench/paper.sh' 'my pairs.tsv' "
        "--out out --preset tiny --hidden=8 --batch-size 4 --max-steps 2 --beam 1 --threads 1";
    const Outcome paused = run_shell(paper + " --stop-after 1");
    CHECK(paused.err.starts_with("Expected time"));
    CHECK_THAT(contents_of(scratch.path("out/report.html")), mentions("unfinished"));

    const Outcome finished = run_shell(paper + " --stop-after 1");
    INFO(finished.err);
    CHECK(finished.status == 0);
    CHECK_THAT(contents_of(scratch.path("out/report.html")), !mentions("unfinished"));
    for (const char* part : {"RNNencdec-30", "RNNsearch-30", "RNNencdec-50", "RNNsearch-50", "case:lc"}) {
        CHECK_THAT(finished.out, mentions(part));
    }
    CHECK_THAT(run_shell(paper + " --model rnnsearch").err, mentions("sets --model itself"));
}
