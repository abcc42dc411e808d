// Reads the dictionary of models/unknown_words.hpp.
#include <algorithm>

#include "data/lines.hpp"
#include "data/reading/readers.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"
#include "models/unknown_words.hpp"

namespace heed {
namespace {

constexpr std::size_t npos = std::string::npos;

// "dog = chien", or failing such a sign "dog chien", as a row of a tab-separated table.
std::string as_row(const std::string& line) {
    std::string row = single_spaced(line);
    for (const std::string_view sign : {"|||", "->", "=>", "→", "=", " - ", " – ", ":", " "}) {
        if (const std::size_t at = row.find(sign, 1); at != npos) return row.replace(at, sign.size(), "\t");
    }
    return row;
}

// Whether a table's separator follows the first word.
bool is_table_row(const std::string& line) {
    const std::size_t separator = line.find_first_of(",;|");
    if (line.find('\t') != npos) return true;
    return separator != npos && line.find("|||") == npos &&
           split_at_spaces(line.substr(0, separator)).size() <= 1;
}

// "chien 0.93"
bool ends_in_number(const SentencePair& entry) {
    const std::size_t space = entry.target.rfind(' ');
    return space != npos && entry.target.find_first_not_of("0123456789.-e", space + 1) == npos;
}

// The table reader's advice names flags that apply to a corpus only.
std::string without_flags(const std::string& message) {
    const std::size_t flag = message.find(" --");
    return flag == npos ? message : message.substr(0, message.rfind(';', flag));
}

Corpus read_entries(const std::string& path) {
    std::vector<std::string> lines = read_lines(path);
    for (std::string& line : lines) {
        if (trim(line).empty() || line.starts_with("# ")) line.clear();
    }
    const auto filled = std::ssize(lines) - std::count(lines.begin(), lines.end(), "");
    if (filled == 0) throw Error("{}: the dictionary is empty", path);
    const bool is_table = 2 * std::count_if(lines.begin(), lines.end(), is_table_row) >= filled;
    std::string text;
    for (const std::string& line : lines) (text += is_table ? line : as_row(line)) += '\n';

    Corpus entries{.name = path};
    try {
        detail::read_delimited(text, {.format = is_table ? TableFormat::automatic : TableFormat::tsv},
                               entries);
    } catch (const Error& error) {
        throw Error("{}; a dictionary has a word and its translation on each line",
                    without_flags(error.what()));
    }
    if (2 * std::count_if(entries.pairs.begin(), entries.pairs.end(), ends_in_number) >
        std::ssize(entries.pairs)) {
        throw Error("{}: its lines end in numbers; keep only each word and its best translation", path);
    }
    return entries;
}

}  // namespace

Dictionary read_dictionary(const std::string& path, std::vector<std::string>* notes) {
    Corpus entries = read_entries(path);
    Dictionary dictionary;
    std::int64_t unusable = entries.dropped.empty_source + entries.dropped.empty_target;
    for (SentencePair& entry : entries.pairs) {
        if (entry.source.find(' ') != npos) {
            ++unusable;
        } else {
            dictionary.try_emplace(std::move(entry.source), std::move(entry.target));
        }
    }
    if (dictionary.empty()) throw Error("{}: no line holds one word and then its translation", path);
    if (notes == nullptr) return dictionary;
    for (const std::string& note : entries.notes) notes->push_back(without_flags(note));
    if (unusable > 0) {
        notes->push_back(
            fmt::format("lines left out, since they are not one word and its translation: {}", unusable));
    }
    return dictionary;
}

}  // namespace heed
