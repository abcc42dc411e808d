// The report's charts, and the checks on its data.
#pragma once

#include <string>
#include <vector>

#include "viz/plot.hpp"
#include "viz/report.hpp"

namespace heed::detail {

void check_sizes(const Report& report);

// The places of the length buckets that hold a sentence. Figure 2 and its table show no others.
std::vector<std::size_t> filled_buckets(const Report& report);

// A plot without series means that the report has no such data.
Plot bleu_plot(const Report& report);
Plot length_plot(const Report& report);
Plot loss_plot(const Report& report, LearningCurve ReportModel::* curve, const std::string& label);

struct Alignments {
    const ReportModel* model{};
    std::vector<const HeatMap*> maps{};
};

// The explorer's attention matrices, for each model that has any. The best model comes first.
std::vector<Alignments> alignments_of(const Report& report);

}  // namespace heed::detail
