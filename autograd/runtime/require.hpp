// Checks for a setting or a name. Each throws an Error that names the setting, its value and the values
// allowed.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "autograd/error.hpp"

namespace heed::detail {

// Both ends are allowed, and NaN is refused.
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

template <typename Map>
std::vector<std::string> names_in(const Map& entries) {
    std::vector<std::string> names;
    for (const auto& [name, entry] : entries) names.push_back(name);
    return names;
}

// The entry of that name. `kind` is what the error calls it.
template <typename Map>
const auto& look_up(const Map& entries, std::string_view kind, const std::string& name) {
    if (entries.contains(name)) return entries.at(name);
    throw Error("there is no {} called '{}'; this program knows {}", kind, name,
                fmt::join(names_in(entries), ", "));
}

}  // namespace heed::detail
