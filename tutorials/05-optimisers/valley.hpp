// A narrow valley, and the path that a rule of rules.hpp takes through it.
#pragma once

#include <string>

#include "viz/plot.hpp"

namespace book {

template <typename Number>
Number valley(const Number& a, const Number& b) {
    return 0.5 * (a * a + 100 * b * b);
}

constexpr int valley_steps = 80;

// Each parameter gets a copy of the rule, and so a state of its own.
template <typename Rule>
heed::Series our_path(const std::string& name, const Rule& rule, double start_a = -4, double start_b = 1) {
    Rule for_a = rule, for_b = rule;
    heed::Series path{.name = name, .x = {start_a}, .y = {start_b}, .mark = heed::Mark::line};
    for (int step = 0; step < valley_steps; ++step) {
        const double a = path.x.back(), b = path.y.back();
        path.x.push_back(a + for_a.change(a));        // dL/da = a
        path.y.push_back(b + for_b.change(100 * b));  // dL/db = 100 b
    }
    return path;
}

}  // namespace book
