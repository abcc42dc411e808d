// Wording that several readers share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/reading/readers.hpp"

namespace heed::detail {

// As UTF-8, and without the control characters that would act on the user's terminal.
std::string harmless(std::string_view text);

std::string excerpt(std::string_view text);                       // the start of some text, in quotes
std::string list_columns(const std::vector<std::string>& names);  // 1 "id", 2 "en", 3 "fr"
std::string header_note(std::int64_t line, const std::vector<std::string>& names,
                        const TableOptions& options);
std::string sides_note(std::string_view source, std::string_view target);

[[noreturn]] void refuse_workbook(const std::string& file);

}  // namespace heed::detail
