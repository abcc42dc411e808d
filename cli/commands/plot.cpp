// heed plot: the curves in the logs of any runs.
#include "viz/plot.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/output.hpp"
#include "cli/program/output_files.hpp"
#include "data/unicode.hpp"
#include "models/run_log.hpp"

namespace heed::cli {
namespace {

Series series_of(const std::vector<LogPoint>& points, const std::string& measure) {
    Series series;
    for (const LogPoint& point : points) {
        if (measure != "loss" && !point.measures.contains(measure)) continue;
        series.x.push_back(point.step);
        series.y.push_back(measure == "loss" ? point.loss : point.measures.at(measure));
    }
    return series;
}

std::set<std::string> measures_in(const std::vector<RunLog>& logs) {
    std::set<std::string> names;
    for (const RunLog& log : logs) {
        for (const auto* points : {&log.training, &log.validation}) {
            for (const LogPoint& point : *points) {
                names.insert("loss");
                for (const auto& [name, value] : point.measures) names.insert(name);
            }
        }
    }
    return names;
}

}  // namespace

int plot_command(Command& command) {
    std::vector<std::string> runs, measures;
    std::filesystem::path out;
    bool logarithmic = false;
    command.option("RUN", runs, "Run folders of any kind of model, or their logs").required();
    command.option("--measure NAME", measures, "A field of the log to draw, such as rate or gradient_norm")
        .repeated()
        .default_text("the loss, and the program's own measures");
    command.option("--log", logarithmic, "Make the vertical axis logarithmic");
    command.option("--out FILE", out, "Write an SVG picture in place of drawing in the terminal");
    OutputFiles output(command, "--out");
    command.example("heed plot runs/first");
    command.example("heed plot runs/first runs/second --out curves.svg");
    command.parse();
    if (out.has_extension() && to_lower(out.extension().string()) != ".svg")
        throw UsageError("--out writes SVG, so {} should end with .svg", out.string());

    std::vector<RunLog> logs;
    for (const std::string& run : runs) {
        if (logs.emplace_back(read_run_log(run)).training.empty())
            note(run + ": no training step is logged yet");
    }
    const std::set<std::string> known = measures_in(logs);
    if (known.empty()) throw Error("there is nothing to draw");
    if (measures.empty()) {
        measures = {"loss"};
        std::ranges::remove_copy_if(known, std::back_inserter(measures), is_log_key);
    }

    std::vector<Plot> plots;
    for (const std::string& measure : measures) {
        if (!known.contains(measure))
            throw UsageError("no log has the measure {}; they have {}", measure, fmt::join(known, ", "));
        Plot& plot = plots.emplace_back(Plot{.x = {.label = "step", .min = 0}, .y = {measure, logarithmic}});
        for (int i = 0; i < 2 * std::ssize(logs); ++i) {
            const bool is_validation = i % 2 == 1;
            Series series = series_of(is_validation ? logs[i / 2].validation : logs[i / 2].training, measure);
            series.name = runs[i / 2] + (is_validation ? ", validation" : ", training");
            series.style = i;
            if (!series.y.empty()) plot.series.push_back(series);
        }
    }
    if (out.empty()) {
        for (const Plot& plot : plots) fmt::print("{}\n", terminal_plot(plot, terminal_of(stdout)));
    } else {
        output.write({{out, svg_plots(plots)}});
    }
    return 0;
}

}  // namespace heed::cli
