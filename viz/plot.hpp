// Line, scatter and bar charts as SVG text. They bring their own background, so they suit light and dark
// pages. Lines can also be drawn in a terminal.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "viz/terminal.hpp"

namespace heed {

struct Axis {
    std::string label{};
    bool log{};
    std::optional<double> min{}, max{};  // by default, round numbers beyond the data
    std::vector<std::string>
        categories{};  // if given, the labels of positions 0, 1, 2, ...; "\n" starts a note
};

enum class Mark { automatic, line, points, line_and_points };  // automatic: points too, on a short series

// Each series gets its own colour (safe for colour-blind readers), marker and dashes.
struct Series {
    std::string name{};       // empty: not in the legend
    std::vector<double> x{};  // empty: 0, 1, 2, ...
    std::vector<double> y{};  // NaN or infinity leaves a gap, as does zero or less on a log axis
    Mark mark{};
    std::optional<int>
        style{};  // series with the same number look alike; by default, the position in the plot
    std::vector<std::string> labels{};  // if given, one for each point, written beside it by svg_plot
};

// A function of the plane, shaded behind the series.
struct Field {
    std::function<double(double x, double y)> value{};
    std::string label{};  // of the colour scale
    // With a centre, such as a probability of 0.5, lower values take the first series' colour, higher ones
    // the second's, and the boundary is drawn. Without, the shading is grey, with contour lines.
    std::optional<double> centre{};
    int resolution{64};  // samples along each axis
};

struct Plot {
    std::string title{};
    Axis x{}, y{};
    std::vector<Series> series{};
    Field field{};
    int width{640}, height{400};  // in pixels; a title and a legend add to the height
};

// svg_plot({.title = "Training", .x = {"step"}, .y = {.label = "loss", .log = true}, .series = {{.y =
// losses}}})
std::string svg_plot(const Plot& plot);

std::string svg_plots(const std::vector<Plot>& plots);  // one picture, with each plot below the one before

// The series as lines of characters, each series with a symbol of its own.
std::string terminal_plot(const Plot& plot, const Terminal& terminal = {});

// A group of bars for each of x.categories, one bar for each series, labelled with its y.
std::string svg_bar_chart(const Plot& plot);

// Writes a picture or a page, creating its folder if need be. Throws std::runtime_error if it cannot.
void save_text(const std::string& path, const std::string& text);

}  // namespace heed
