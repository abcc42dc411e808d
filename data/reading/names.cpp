#include "data/reading/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "autograd/error.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// Lists of lower-case words, each between spaces.
// clang-format off
constexpr auto languages = std::to_array<std::string_view>({
    " en eng english anglais anglaise ", " fr fra fre frn french français francais française ",
    " de deu ger german deutsch allemand ", " es spa spanish español espagnol ",
    " it ita italian italiano italien ", " pt por portuguese português portugais ",
    " nl nld dutch nederlands ", " ar ara arabic ", " bg bul bulgarian ", " bn ben bengali ",
    " cs ces czech ", " da dan danish ", " el ell greek ", " eo epo esperanto ", " et est estonian ",
    " fa fas persian ", " fi fin finnish ", " he heb hebrew ", " hi hin hindi ", " hu hun hungarian ",
    " ind indonesian ", " ja jpn japanese ", " ko kor korean ", " lt lit lithuanian ", " lv lav latvian ",
    " nb nob norwegian ", " pl pol polish ", " ro ron romanian ", " ru rus russian ", " sk slk slovak ",
    " sl slv slovenian ", " sv swe swedish ", " sw swa swahili ", " ta tam tamil ", " th tha thai ",
    " tr tur turkish ", " ukr ukrainian ", " ur urd urdu ", " vi vie vietnamese ", " zh zho cmn chinese "});
// clang-format on
constexpr int english = 0, french = 1, no_language = -1;
constexpr std::string_view source_words = " source sources src input original ";
constexpr std::string_view target_words =
    " target targets tgt trg output translation translations translated reference ref cible traduction ";
constexpr std::string_view neutral_words =
    " sentence sentences sent text texts texte word words phrase phrases segment version us gb uk ca latn ";

bool is_among(std::string_view list, const std::string& word) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

// "EnglishText", "english_text" and "English (text)" all give "english" and "text".
std::vector<std::string> words_of(std::string_view name) {
    const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool upper = name[i] >= 'A' && name[i] <= 'Z';
        const bool letter = upper || is_lower(name[i]) || (name[i] & 0x80) != 0;
        if (!letter || (upper && i > 0 && is_lower(name[i - 1]))) words.emplace_back();
        if (letter) words.back() += name[i];
    }
    std::erase(words, "");
    for (std::string& word : words) word = to_lower(compose_accents(trim(word)));
    return words;
}

enum class Role { none, source, target, text };

struct Meaning {
    int language{no_language};
    Role role{Role::none};
    bool operator==(const Meaning&) const = default;
};

// A name has a meaning only if every word in it is known: "I speak English" and "source_id" have none.
Meaning meaning_of(std::string name) {
    constexpr std::size_t longest_name = 60;
    if (name.empty() || name.size() > longest_name || name.find_last_of(".!?") == name.size() - 1) return {};
    std::replace(name.begin(), name.end(), '\n', ' ');
    Meaning meaning;
    bool neutral = false;
    for (const std::string& word : words_of(name)) {
        const auto language = std::find_if(languages.begin(), languages.end(),
                                           [&](std::string_view list) { return is_among(list, word); });
        if (language != languages.end()) {
            const auto number = static_cast<int>(language - languages.begin());
            if (meaning.language != no_language && meaning.language != number) return {};
            meaning.language = number;
        } else if (is_among(source_words, word)) {
            meaning.role = Role::source;
        } else if (is_among(target_words, word)) {
            meaning.role = Role::target;
        } else if (is_among(neutral_words, word)) {
            neutral = true;
        } else {
            return {};
        }
    }
    if (neutral && meaning == Meaning{}) meaning.role = Role::text;
    return meaning;
}

template <typename Test>
std::vector<std::size_t> where(const Names& names, Test test) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (test(meaning_of(names[i]))) found.push_back(i);
    }
    return found;
}

std::vector<std::size_t> meaningful(const Names& names) {
    return where(names, [](Meaning m) { return m != Meaning{}; });
}

// What pandas, R and Excel write when nobody named the columns.
bool counts_up(const Names& row) {
    const std::string stem = row[0].substr(0, row[0].size() - 1);
    if (!row[0].ends_with('0') && !row[0].ends_with('1')) return false;
    for (std::size_t i = 1; i < row.size(); ++i) {
        if (row[i] != stem + std::to_string(row[0].back() - '0' + i)) return false;
    }
    return true;
}

}  // namespace

bool is_header(const Names& row) {
    if (row.size() < 2) return false;
    if (counts_up(row)) return true;
    const std::vector<std::size_t> known = meaningful(row);
    return std::any_of(known.begin(), known.end(),
                       [&](std::size_t i) { return meaning_of(row[i]) != meaning_of(row[known[0]]); });
}

std::optional<Columns> columns_by_meaning(const Names& names) {
    const auto sources = where(names, [](Meaning m) { return m.role == Role::source; });
    const auto targets = where(names, [](Meaning m) { return m.role == Role::target; });
    const auto in_english = where(names, [](Meaning m) { return m.language == english; });
    const auto in_french = where(names, [](Meaning m) { return m.language == french; });
    const auto in_any = where(names, [](Meaning m) { return m.language != no_language; });

    // Beside "en" and "fr", a column called just "source" says where the pair was found.
    if (sources.size() == 1 && targets.size() == 1 &&
        (in_any.size() < 2 || meaning_of(names[sources[0]]).language != no_language)) {
        return Columns{sources[0], targets[0]};
    }
    if (in_english.size() == 1 && in_french.size() == 1) return Columns{in_english[0], in_french[0]};
    const auto known = in_any.size() >= 2 ? in_any : meaningful(names);
    if (known.size() != 2) return std::nullopt;
    const bool reversed =
        (targets.size() == 1 && targets[0] == known[0]) || (sources.size() == 1 && sources[0] == known[1]);
    return reversed ? Columns{known[1], known[0]} : Columns{known[0], known[1]};
}

std::optional<std::size_t> column_number(std::string_view wanted) {
    wanted = trim(wanted);
    std::size_t number = 0;
    const auto [end, fault] = std::from_chars(wanted.data(), wanted.data() + wanted.size(), number);
    if (fault != std::errc{} || end != wanted.data() + wanted.size()) return std::nullopt;
    if (number == 0) throw Error("--columns: columns are numbered from 1, not 0");
    return number - 1;
}

std::optional<std::size_t> find_name(const Names& names, std::string_view wanted) {
    const auto folded = [](std::string_view name) { return compose_accents(to_lower(trim(name))); };
    const std::string key = folded(wanted);
    std::vector<std::size_t> whole, nested;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string name = folded(names[i]);
        if (name == key) whole.push_back(i);
        if (name.ends_with('.' + key)) nested.push_back(i);
    }
    const std::vector<std::size_t>& found = whole.empty() ? nested : whole;
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

Columns requested_columns(const Names& wanted, const Names& names, const std::string& place) {
    const auto find = [&](const std::string& column) {
        std::optional<std::size_t> index = column_number(column);
        if (!index) index = find_name(names, column);
        if (index && *index < names.size()) return *index;
        throw Error("{}: --columns asks for {}, which is not exactly one of the columns: {}", place,
                    excerpt(column), list_columns(names));
    };
    const Columns columns{find(wanted[0]), find(wanted[1])};
    if (columns.source == columns.target) throw Error("{}: --columns names one column twice", place);
    return columns;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t shown_bytes = 40;
    std::string shown;
    std::size_t at = 0;
    while (at < std::min(text.size(), shown_bytes)) {
        const char32_t c = next_code_point(text, at);
        const bool control = c < 0x20 || (c >= 0x7F && c < 0xA0);  // would act on the user's terminal
        append_code_point(shown, control ? U' ' : c);
    }
    return fmt::format("\"{}{}\"", shown, at < text.size() ? "..." : "");
}

std::string list_columns(const Names& names) {
    constexpr std::size_t shown_columns = 12;
    std::string list;
    for (std::size_t i = 0; i < std::min(names.size(), shown_columns); ++i) {
        list += fmt::format("{}{} {}", i == 0 ? "" : ", ", i + 1, excerpt(names[i]));
    }
    return names.size() > shown_columns ? list + ", ..." : list;
}

std::string header_note(std::int64_t line, const Names& names, const TableOptions& options) {
    return fmt::format("line {} is a header: {}{}", line, list_columns(names),
                       options.advice("; --no-header reads it as a pair"));
}

}  // namespace heed::detail
