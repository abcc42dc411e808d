// Tells from the names of columns, or JSON keys, which hold the source and the target.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heed::detail {

struct Columns {
    std::size_t source{0}, target{1};  // from 0
};

using Names = std::vector<std::string>;

// Whether `word` is in a list such as " one two three ".
bool is_among(std::string_view list, const std::string& word);

bool is_language_code(std::string_view text);  // by its shape alone: "bam", "FR", "pt-BR", "zho_Hans"
bool is_known_language(const std::string& name);
bool is_known_code(const std::string& text);  // both

// Two codes, or a known language's name beside another word: "fr, bam" or "English, Bambara". Words may look
// so too, so the caller needs a reason to expect names.
bool may_name_languages(const Names& names);

// Whether a row names two different languages or roles, as "id, en, fr" does and "English, Anglais" does not,
// or numbers its columns, as "0, 1" and "Column1, Column2" do.
bool is_header(const Names& row);

// The columns that the names point to, unless that is unclear.
std::optional<Columns> columns_by_meaning(const Names& names);

// The words in which two names differ: "train.en.txt" and "train.fr.txt" give "en" and "fr".
Names differences(const std::string& a, const std::string& b);

// Whether `found` names the source and target that `wanted` does, but the other way round. Throws if the two
// name different languages.
bool is_reversed(const Names& wanted, const Names& found, const std::string& place);

std::optional<std::size_t> whole_number(std::string_view text);  // nothing unless it is only digits

// The only column with that name, in any letter case. "en" also finds "translation.en".
std::optional<std::size_t> find_name(const Names& names, std::string_view wanted);

// The two values of --columns, among `names`. `place` starts the error message.
Columns requested_columns(const Names& wanted, const Names& names, const std::string& place);

}  // namespace heed::detail
