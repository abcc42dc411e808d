// SVG pictures and the report's page. tests/cli/report_test.cpp opens the page in a browser.
#include <cmath>

#include "tests/catch.hpp"
#include "tests/scratch.hpp"
#include "viz/plot.hpp"
#include "viz/report.hpp"
#include "viz/svg/scale.hpp"

using namespace heed;

namespace {

const std::string markup = R"(</script><b a="1">&)";
const std::string as_text = "&lt;/script&gt;&lt;b a=&quot;1&quot;&gt;&amp;";

int count(const std::string& part, const std::string& text) {
    int found = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
}

std::vector<std::string> tick_labels(const Axis& axis, const std::vector<double>& values) {
    const detail::Scale scale(axis, values, 5);
    std::vector<std::string> labels;
    for (const detail::Tick& tick : scale.ticks()) labels.push_back(tick.label);
    return labels;
}

Report report_with(const std::string& text) {
    const ReportSentence sentence{text, text, {{text}, {text, {{text}, {text}, {{1}}}}}};
    return {.title = text,
            .corpus = text,
            .signature = text,
            .models = {{.name = text, .description = text, .bleu = 12.5, .bleu_by_length = {20, 0}},
                       {.name = "RNNsearch-50",
                        .bleu = 30,
                        .bleu_by_length = {31, 0},
                        .training = {{1, 2}, {5, 4}}}},
            .buckets = {{text, 1200}, {"11-20", 0}},
            .long_sentences = {sentence},
            .explorer = {sentence}};
}

}  // namespace

TEST_CASE("ticks are round numbers that cover the data") {
    using Labels = std::vector<std::string>;
    CHECK(tick_labels({}, {0.03, 0.97}) == Labels{"0", "0.2", "0.4", "0.6", "0.8", "1"});
    CHECK(tick_labels({.min = 0}, {19000}) == Labels{"0", "5,000", "10,000", "15,000", "20,000"});
    CHECK(tick_labels({.log = true}, {2e-4, 0, 0.9}) == Labels{"1e-4", "0.001", "0.01", "0.1", "1"});
}

TEST_CASE("a scale puts values at their pixels") {
    detail::Scale scale({.log = true, .min = 1, .max = 100}, {}, 5);
    scale.place(300, 100);
    CHECK(scale.pixel(10) == Approx(200));
    CHECK(scale.value_at(100) == Approx(100));
}

TEST_CASE("the labels of points are escaped, and keep apart") {
    Plot plot{
        .x = {.min = 0, .max = 2},
        .y = {.min = 0, .max = 2},
        .series = {{.x = {1, 1, 1, 5}, .y = {1, 1, 1, 1}, .labels = {"twin", "twin", markup, "outside"}}}};
    const std::string svg = svg_plot(plot);
    CHECK(count(as_text, svg) == 1);
    CHECK(count("outside", svg) == 0);
    REQUIRE(count(">twin<", svg) == 2);
    const auto tag_before = [&](std::size_t end) {
        const std::size_t start = svg.rfind('<', end);
        return svg.substr(start, end - start);
    };
    CHECK(tag_before(svg.find(">twin<")) != tag_before(svg.rfind(">twin<")));

    plot.series[0].labels.pop_back();
    CHECK_THROWS_AS(svg_plot(plot), std::invalid_argument);
}

TEST_CASE("a line chart is saved with its labels") {
    const Scratch scratch;
    const std::string path = scratch.path("new folder/loss.svg");
    // [plot]
    const Plot plot{
        .title = "Training",
        .x = {.label = "step"},
        .y = {.label = "loss", .log = true},
        .series = {{.name = "Adam", .y = {4, 1, 0.3, 0.1}}, {.name = "SGD", .y = {4, 3, 2, 1.5}}}};
    save_text(path, svg_plot(plot));
    // [/plot]
    for (const char* text : {">Training<", ">step<", ">loss<", ">Adam<", ">SGD<", R"(fill="#ffffff")"}) {
        CHECK_THAT(contents_of(path), mentions(text));
    }
    CHECK_THROWS_WITH(save_text(path + "/x", ""), mentions("cannot write " + path));
}

TEST_CASE("a field has a boundary only around a centre") {
    // [field]
    Plot plot{
        .x = {.label = "x", .min = -2, .max = 2},
        .y = {.label = "y", .min = -2, .max = 2},
        .field = {.value = [](double x, double y) { return x * x + y * y; }, .label = "r²", .centre = 1}};
    // [/field]
    CHECK_THAT(svg_plot(plot), mentions(R"(stroke-width="1.5")") && !mentions(R"(d="" stroke="#1f2328")"));
    plot.field.centre.reset();
    CHECK_THAT(svg_plot(plot), mentions(R"(d="" stroke="#1f2328")"));
}

TEST_CASE("bars carry their values, and categories their notes") {
    // [bars]
    const std::string svg = svg_bar_chart({.x = {.categories = {"short\n(120)", "long\n(45)"}},
                                           .y = {.label = "BLEU"},
                                           .series = {{.y = {31.5, 12.25}}}});
    // [/bars]
    for (const char* text : {">31.5<", ">short<", ">(45)<"}) CHECK_THAT(svg, mentions(text));
}

TEST_CASE("awkward data still gives finite coordinates") {
    const std::vector<std::vector<double>> awkward{
        {}, {0}, {7, 7}, {NAN, INFINITY}, {-1e308, 1e308}, {1e-320, 0}, {-3, NAN, 5}};
    for (const std::vector<double>& y : awkward) {
        for (const bool log : {false, true}) {
            CHECK_THAT(svg_plot({.y = {.log = log}, .series = {{.y = y}}}),
                       !mentions("nan") && !mentions("inf"));
        }
    }
}

TEST_CASE("a plot that cannot be drawn says why") {
    CHECK_THROWS_WITH(svg_plot({.series = {{"a", {1}, {1, 2}}}}), mentions("1 x values and 2 y values"));
    CHECK_THROWS_WITH(svg_plot({.y = {.label = "loss", .log = true, .min = 0}}), mentions("axis 'loss'"));
    CHECK_THROWS_WITH(svg_plot({.width = 10}), mentions("at least 240"));
    CHECK_THROWS_WITH(svg_bar_chart({.series = {{.y = {1}}}}), mentions("1 values for 0 categories"));
}

TEST_CASE("a heat map shades a cell by its weight") {
    // [heat_map]
    const HeatMap map{
        .source = {"black", "cat"}, .target = {"chat", "noir"}, .weights = {{0, 1}, {0.9, 0.1}}};
    const std::string for_terminal = terminal_heat_map(map, terminal_of(stdout));
    const std::string svg = svg_heat_map(map, "An adjective changes place");
    // [/heat_map]
    CHECK_THAT(for_terminal, mentions("black"));
    CHECK(count(R"(width="24.0" height="24.0")", svg) == 3);
    CHECK(count(R"(height="24.0" fill="#08306b")", svg) == 1);
}

TEST_CASE("users' text stays text") {
    const Plot plot{
        markup, {.label = markup, .categories = {markup}}, {markup}, {{.name = markup, .y = {1}}}};
    std::vector<std::string> documents{svg_plot(plot), svg_bar_chart(plot),
                                       svg_heat_map({{markup}, {markup}, {{1}}}, markup),
                                       html_report(report_with(markup))};
    for (const std::string& document : documents)
        CHECK_THAT(document, mentions(as_text) && !mentions("<b a"));
    CHECK(count("</script>", documents.back()) == 2);
    for (const Figure& figure : report_figures(report_with(markup)))
        CHECK_THAT(figure.svg, !mentions("<b a"));
}

TEST_CASE("a report shows what it has, beside the published figures") {
    const Report report = report_with("plain");
    const std::string page = html_report(report);
    CHECK_THAT(page, mentions(">12.50<") && mentions(">26.75<") && mentions(">1,200<"));
    CHECK_THAT(page, !mentions("chrF") && !mentions("Validation loss"));
    CHECK_THAT(page,
               mentions("RNNsearch-50&nbsp;★") && mentions("<b>30.00</b>") && !mentions("plain&nbsp;★"));
    CHECK_THAT(page, !mentions("11-20"));  // an empty bucket
    CHECK_THAT(report_figures(report)[1].svg, mentions("(1,200)") && !mentions("11-20"));

    std::vector<std::string> names;
    for (const Figure& figure : report_figures(report)) names.push_back(figure.name);
    CHECK(names == std::vector<std::string>{"bleu", "bleu-by-length", "training-loss", "alignment"});
    CHECK_THAT(html_report({}), !mentions("<section"));
}

TEST_CASE("a report is made from plain numbers, whose sizes must agree") {
    // [report]
    Report report{.corpus = "my test set",
                  .models = {{.name = "baseline", .bleu = 21.4, .bleu_by_length = {25.0, 17.9}}},
                  .buckets = {{"1-10", 600}, {"11-20", 400}}};
    const std::string page = html_report(report);
    // [/report]
    CHECK_THAT(page, mentions("Figure 2") && !mentions("<script"));
    report.buckets.pop_back();
    CHECK_THROWS_WITH(html_report(report), mentions("2 scores of baseline for 1 length buckets"));
}
