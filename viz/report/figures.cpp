#include "viz/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "viz/text.hpp"

namespace heed {
namespace detail {
namespace {

void expect(std::size_t found, std::string_view things, std::size_t wanted, std::string_view owners) {
    if (found == wanted) return;
    throw std::invalid_argument(fmt::format("report: {} {} for {} {}", found, things, wanted, owners));
}

// Averages neighbouring points, since a loss for every step is mostly noise and would swell the page.
Series thinned(const LearningCurve& curve) {
    const std::size_t size = curve.steps.size(), points = std::min<std::size_t>(size, 50);
    Series series;
    for (std::size_t point = 0; point < points; ++point) {
        const std::size_t begin = point * size / points, end = (point + 1) * size / points;
        double step = 0, loss = 0;
        for (std::size_t i = begin; i < end; ++i) {
            step += curve.steps[i];
            loss += curve.losses[i];
        }
        series.x.push_back(step / (end - begin));
        series.y.push_back(loss / (end - begin));
    }
    return series;
}

}  // namespace

void check_sizes(const Report& report) {
    for (const ReportModel& model : report.models) {
        expect(model.bleu_by_length.size(), "scores of " + model.name, report.buckets.size(),
               "length buckets");
        for (const LearningCurve* curve : {&model.training, &model.validation}) {
            expect(curve->losses.size(), "losses of " + model.name, curve->steps.size(), "steps");
        }
    }
    for (const auto* sentences : {&report.long_sentences, &report.explorer}) {
        for (const ReportSentence& sentence : *sentences) {
            expect(sentence.translations.size(), "translations of a sentence", report.models.size(),
                   "models");
            for (const ReportTranslation& translation : sentence.translations)
                check_shape(translation.attention);
        }
    }
}

Plot bleu_plot(const Report& report) {
    Plot plot{.y = {"BLEU"}};
    Series scores;
    for (const ReportModel& model : report.models) {
        plot.x.categories.push_back(model.name);
        scores.y.push_back(model.bleu);
    }
    if (!report.models.empty()) plot.series = {scores};
    return plot;
}

std::vector<std::size_t> filled_buckets(const Report& report) {
    std::vector<std::size_t> filled;
    for (std::size_t i = 0; i < report.buckets.size(); ++i) {
        if (report.buckets[i].sentences > 0) filled.push_back(i);
    }
    return filled;
}

Plot length_plot(const Report& report) {
    Plot plot{.x = {"Source length in words"}, .y = {.label = "BLEU", .min = 0}};
    const std::vector<std::size_t> filled = filled_buckets(report);
    if (filled.empty()) return plot;
    for (const std::size_t i : filled) plot.x.categories.push_back(report.buckets[i].label);
    for (const ReportModel& model : report.models) {
        Series& series = plot.series.emplace_back(Series{.name = model.name});
        for (const std::size_t i : filled) series.y.push_back(model.bleu_by_length[i]);
    }
    return plot;
}

Plot loss_plot(const Report& report, LearningCurve ReportModel::* curve, const std::string& label) {
    Plot plot{.x = {.label = "Training step", .min = 0}, .y = {label}};
    for (const ReportModel& model : report.models) {
        if ((model.*curve).steps.empty()) continue;
        Series& series = plot.series.emplace_back(thinned(model.*curve));
        series.name = model.name;
        series.style = &model - report.models.data();
    }
    return plot;
}

std::vector<Alignments> alignments_of(const Report& report) {
    std::vector<Alignments> all;
    for (std::size_t model = 0; model < report.models.size(); ++model) {
        Alignments alignments{&report.models[model]};
        for (const ReportSentence& sentence : report.explorer) {
            const HeatMap& map = sentence.translations[model].attention;
            if (!map.source.empty() && !map.target.empty()) alignments.maps.push_back(&map);
        }
        if (!alignments.maps.empty()) all.push_back(alignments);
    }
    std::stable_sort(all.begin(), all.end(),
                     [](const auto& a, const auto& b) { return a.model->bleu > b.model->bleu; });
    return all;
}

}  // namespace detail

std::vector<Figure> report_figures(const Report& report) {
    using namespace detail;
    check_sizes(report);
    std::vector<Figure> figures;
    const auto add = [&](const char* name, const char* title, Plot plot, auto draw) {
        plot.title = title;
        if (!plot.series.empty()) figures.push_back({name, draw(plot)});
    };
    // On the page a table gives the counts; a figure that travels alone carries its own.
    Plot by_length = length_plot(report);
    by_length.x.label += " (number of sentences)";
    auto category = by_length.x.categories.begin();
    for (const std::size_t i : filled_buckets(report))
        *category++ += "\n(" + with_commas(report.buckets[i].sentences) + ")";
    add("bleu", "BLEU on all test sentences", bleu_plot(report), svg_bar_chart);
    add("bleu-by-length", "BLEU by sentence length", by_length, svg_plot);
    add("training-loss", "Training loss", loss_plot(report, &ReportModel::training, "Loss per token"),
        svg_plot);
    add("validation-loss", "Validation loss", loss_plot(report, &ReportModel::validation, "Loss per token"),
        svg_plot);
    if (const auto all = alignments_of(report); !all.empty()) {
        figures.push_back(
            {"alignment", svg_heat_map(*all[0].maps[0], "Where " + all[0].model->name + " looked")});
    }
    return figures;
}

}  // namespace heed
