// The checks that settings go through.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "autograd/error.hpp"
#include "autograd/shape.hpp"

namespace heed::detail {

constexpr Index max_epochs = 1'000'000;
constexpr Index max_run_steps = 1'000'000'000;

// NaN is between nothing.
template <typename Number>
void require_between(std::string_view name, Number value, std::type_identity_t<Number> least,
                     std::type_identity_t<Number> most) {
    if (!(value >= least && value <= most)) {
        throw Error("{} is {}; it must be from {} to {}", name, value, least, most);
    }
}

inline void require_one_of(std::string_view name, const std::string& value,
                           const std::vector<std::string>& known) {
    if (std::find(known.begin(), known.end(), value) != known.end()) return;
    throw Error("{} is \"{}\"; it must be one of {}", name, value, fmt::join(known, ", "));
}

// The settings that decide which weights a run keeps.
inline void validate_keeping(Index valid_every, double average) {
    require_between("valid_every", valid_every, 0, max_run_steps);
    require_between("the share of steps to average", average, 0, 1);
}

}  // namespace heed::detail
