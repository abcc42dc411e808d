// For what is legal, but hardly ever meant.
#pragma once

#include <string>

namespace heed::detail {

// Prints "warning: " and the message on standard error, the first time that any thread gives it.
void warn_once(const std::string& message);

}  // namespace heed::detail
