// Reads a dictionary: a table, or lines as people type them.
#include <algorithm>

#include "autograd/error.hpp"
#include "data/lines.hpp"
#include "data/reading/readers.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// Whether a table's separator follows the first word.
bool starts_as_table_row(std::string_view line) {
    const std::size_t separator = line.find_first_of(",;|");
    if (line.find('\t') != std::string::npos) return true;
    return separator != std::string::npos && line.find("|||") == std::string::npos &&
           split_at_spaces(line.substr(0, separator)).size() <= 1;
}

// "dog = chien" as a table's row.
std::string with_tab_for_sign(std::string_view line) {
    std::string row = single_spaced(line);
    for (const std::string_view sign : {"|||", "->", "=>", "→", "=", " - ", " – ", ":", " "}) {
        const std::size_t at = row.find(sign, 1);
        if (at != std::string::npos) return row.replace(at, sign.size(), "\t");
    }
    return row;
}

}  // namespace

Corpus read_word_list(const std::string& path) {
    std::vector<std::string> lines = read_lines(path);
    for (std::string& line : lines) {
        if (trim(line).empty() || line.starts_with("# ")) line.clear();
    }
    const auto filled = std::ssize(lines) - std::count(lines.begin(), lines.end(), "");
    if (filled == 0) throw Error("{}: the dictionary is empty", path);
    const bool is_table = 2 * std::count_if(lines.begin(), lines.end(), starts_as_table_row) >= filled;
    std::string text;
    for (const std::string& line : lines) (text += is_table ? line : with_tab_for_sign(line)) += '\n';
    Corpus entries{.name = path};
    try {
        read_delimited(text, {{.format = is_table ? TableFormat::automatic : TableFormat::tsv}, false},
                       entries);
    } catch (const Error& error) {
        throw Error("{}; a dictionary has a word and its translation on each line", error.what());
    }
    return entries;
}

}  // namespace heed::detail
