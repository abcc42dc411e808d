#include "data/reading/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "autograd/error.hpp"
#include "data/reading/messages.hpp"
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
constexpr std::string_view other_abbreviations = " idx uid url key dev val tst txt tsv csv tmx xml ";
constexpr std::string_view neutral_words =
    " sentence sentences sent text texts texte word words phrase phrases segment string version "
    "us gb uk ca latn ";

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
Meaning meaning_of(const std::string& name) {
    constexpr std::size_t longest_name = 60;
    if (name.empty() || name.size() > longest_name || name.find_last_of(".!?") == name.size() - 1) return {};
    const std::vector<std::string> words = words_of(name);
    Meaning meaning;
    for (const std::string& word : words) {
        const auto has_word = [&](std::string_view list) { return is_among(list, word); };
        const auto language = std::find_if(languages.begin(), languages.end(), has_word) - languages.begin();
        if (has_word(source_words) || has_word(target_words)) {
            meaning.role = has_word(source_words) ? Role::source : Role::target;
        } else if (!has_word(neutral_words)) {
            const bool second = meaning.language != no_language && meaning.language != language;
            if (language == std::ssize(languages) || second) return {};
            meaning.language = static_cast<int>(language);
        }
    }
    return meaning == Meaning{} && !words.empty() ? Meaning{.role = Role::text} : meaning;
}

std::vector<std::size_t> where(const Names& names, bool (*test)(Meaning)) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (test(meaning_of(names[i]))) found.push_back(i);
    }
    return found;
}

bool means_something(Meaning meaning) { return meaning != Meaning{}; }

// What pandas, R and Excel write when nobody named the columns.
bool counts_up(const Names& row) {
    const std::string stem = row[0].substr(0, row[0].size() - 1);
    int next = row[0].ends_with('1') ? 1 : 0;
    return std::all_of(row.begin(), row.end(),
                       [&](auto& name) { return name == stem + std::to_string(next++); });
}

}  // namespace

bool is_among(std::string_view list, const std::string& word) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

bool is_language_code(std::string_view text) {
    const std::string code = to_lower(text.substr(0, text.find_first_of("-_")));
    const bool letters = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    const bool one_case = text.starts_with(code) || (text.size() > 1 && text[1] < 'a');  // "Hi" is a word
    return letters && one_case && (code.size() == 2 || code.size() == 3) && text.size() <= 10 &&
           !is_among(other_abbreviations, code);
}

bool is_known_language(const std::string& name) { return meaning_of(name).language != no_language; }

bool is_known_code(const std::string& text) {
    return is_language_code(text) && is_known_language(text.substr(0, text.find_first_of("-_")));
}

bool may_name_languages(const Names& names) {
    if (names.size() != 2 || (is_known_language(names[0]) && is_known_language(names[1]))) return false;
    const auto spelt_out = [](const std::string& name) { return name.size() > 3 && is_known_language(name); };
    if (spelt_out(names[0]) || spelt_out(names[1])) return words_of(names[0] + " " + names[1]).size() == 2;
    return names[0] != names[1] && is_language_code(names[0]) && is_language_code(names[1]);
}

bool is_header(const Names& row) {
    if (row.size() >= 2 && counts_up(row)) return true;
    const std::vector<std::size_t> known = where(row, means_something);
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
    const auto known = in_any.size() >= 2 ? in_any : where(names, means_something);
    if (known.size() != 2) return std::nullopt;
    const bool reversed =
        (targets.size() == 1 && targets[0] == known[0]) || (sources.size() == 1 && sources[0] == known[1]);
    return reversed ? Columns{known[1], known[0]} : Columns{known[0], known[1]};
}

Names differences(const std::string& a, const std::string& b) {
    const std::size_t same_start = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
    const std::size_t same_end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    const auto middle = [&](const std::string& name) {
        const std::size_t begin = name.substr(0, same_start).find_last_of("./_-") + 1;
        const std::size_t end = name.find_first_of("./", std::max(begin, name.size() - same_end));
        return name.substr(begin, end - begin);
    };
    return {middle(a), middle(b)};
}

bool is_reversed(const Names& wanted, const Names& found, const std::string& place) {
    if (wanted.size() != 2 || found.size() != 2) return false;
    const auto language = [](const std::string& name) {
        return std::max(meaning_of(name).language,
                        meaning_of(name.substr(0, name.find_first_of("-_"))).language);
    };
    const std::array all{language(wanted[0]), language(wanted[1]), language(found[0]), language(found[1])};
    if (all[0] == all[1] || std::ranges::count(all, no_language) > 0) {
        const auto same = [&](const std::string& a, const std::string& b) {
            return find_name({a}, b) || find_name({b}, a);
        };
        return same(wanted[0], found[1]) && same(wanted[1], found[0]) && !same(wanted[0], found[0]);
    }
    if (std::minmax(all[0], all[1]) == std::minmax(all[2], all[3])) return all[0] != all[2];
    throw Error("{}: it gives the languages {}, but {} are wanted", place, list_columns(found),
                list_columns(wanted));
}

std::optional<std::size_t> whole_number(std::string_view text) {
    std::size_t number = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
    return fault == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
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
        const std::optional<std::size_t> number = whole_number(trim(column));
        if (number == 0U) throw Error("--columns: columns are numbered from 1, not 0");
        const std::optional<std::size_t> index = number ? *number - 1 : find_name(names, column);
        if (index && *index < names.size()) return *index;
        throw Error("{}: --columns asks for {}, which is not exactly one of the columns: {}", place,
                    excerpt(column), list_columns(names));
    };
    const Columns columns{find(wanted[0]), find(wanted[1])};
    if (columns.source == columns.target) throw Error("{}: --columns names one column twice", place);
    return columns;
}

}  // namespace heed::detail
