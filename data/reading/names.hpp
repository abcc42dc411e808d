// Tells from the names of columns, or JSON keys, which hold the source and the target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/reading/readers.hpp"

namespace heed::detail {

struct Columns {
    std::size_t source{0}, target{1};  // from 0
};

using Names = std::vector<std::string>;

// Whether a row names two different languages or roles, as "id, en, fr" does and "English, Anglais" does not,
// or numbers its columns, as "0, 1" and "Column1, Column2" do.
bool is_header(const Names& row);

// The columns that the names point to, unless that is unclear.
std::optional<Columns> columns_by_meaning(const Names& names);

// One value of --columns as a position from 0, if it is a number.
std::optional<std::size_t> column_number(std::string_view wanted);

// The only column with that name, in any letter case. "en" also finds "translation.en".
std::optional<std::size_t> find_name(const Names& names, std::string_view wanted);

// The two values of --columns, among `names`. `place` starts the error message.
Columns requested_columns(const Names& wanted, const Names& names, const std::string& place);

// For messages: the start of some text in quotes, and `1 "id", 2 "en", 3 "fr"`.
std::string excerpt(std::string_view text);
std::string list_columns(const Names& names);
std::string header_note(std::int64_t line, const Names& names, const TableOptions& options);

}  // namespace heed::detail
