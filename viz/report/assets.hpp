// The styles and the script that the report carries inside it.
#pragma once

#include <string_view>

namespace heed::detail {

std::string_view report_style();
std::string_view explorer_script();

}  // namespace heed::detail
