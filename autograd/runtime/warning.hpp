// For what is legal, but hardly ever meant.
#pragma once

#include <string>

namespace heed::detail {

// Prints "warning: ", the message and the details on standard error, the first time that any thread gives
// this message.
void warn_once(const std::string& message, const std::string& details = "");

}  // namespace heed::detail
