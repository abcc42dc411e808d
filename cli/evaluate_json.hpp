// The JSON that evaluate, report and align write. docs/evaluation.md lists the keys.
#pragma once

#include <string>
#include <vector>

#include "cli/evaluate_flags.hpp"

namespace heed::cli {

std::string as_json(const TestResult& result, const std::optional<Share>& overlap = {});
std::string as_json(const AttentionMap& map);  // on one line

}  // namespace heed::cli
