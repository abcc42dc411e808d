// Freezing: a frozen parameter is a constant. It gets no gradient, and no optimizer moves it, whatever its
// momentum or weight decay.
#pragma once

#include <string>
#include <vector>

#include "nn/module.hpp"

namespace heed {

// Freezes the parameters whose names begin with `prefix`, and returns them. It is an error if there are none.
// A prefix that is a layer's whole name takes that layer alone: "layers.1" leaves "layers.10" as it is.
// A tied weight is frozen under either of its names, for both layers.
std::vector<NamedTensor> freeze(const Module& module, const std::string& prefix = "");
std::vector<NamedTensor> unfreeze(const Module& module, const std::string& prefix = "");

}  // namespace heed
