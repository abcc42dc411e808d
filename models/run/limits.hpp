// The check that every numeric setting goes through.
#pragma once

#include <string_view>
#include <type_traits>

#include "autograd/error.hpp"

namespace heed::detail {

// NaN is between nothing.
template <typename Number>
void require_between(std::string_view name, Number value, std::type_identity_t<Number> least,
                     std::type_identity_t<Number> most) {
    if (!(value >= least && value <= most)) {
        throw Error("{} is {}; it must be from {} to {}", name, value, least, most);
    }
}

}  // namespace heed::detail
