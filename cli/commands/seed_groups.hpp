// Runs that differ only in seed show how much of a score is chance.
#pragma once

#include <string>
#include <vector>

#include "viz/report.hpp"

namespace heed::detail {

// `paths` are those of report.models. A group has two finished runs or more, each with a seed of its own.
std::vector<Report::SeedGroup> seed_groups(const std::vector<std::string>& paths, const Report& report);

}  // namespace heed::detail
