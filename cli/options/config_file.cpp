// Options in a file, one on each line. docs/commands.md gives the forms that a line may take.
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "cli/command.hpp"
#include "data/lines.hpp"
#include "data/unicode.hpp"
#include "viz/text.hpp"

namespace heed::cli {
namespace {

constexpr std::int64_t max_config_lines = 10'000;
constexpr std::size_t npos = std::string_view::npos;

// Takes a quoted text off the front of `rest`, if one is there. Within "...", \" and \\ are escapes.
std::optional<std::string> take_quoted(std::string_view& rest, const std::string& place) {
    using Marks = std::pair<std::string_view, std::string_view>;
    for (const auto& [open, close] : {Marks("\"", "\""), Marks("'", "'"), Marks("“", "”"), Marks("‘", "’")}) {
        if (!rest.starts_with(open)) continue;
        std::string text;
        for (rest.remove_prefix(open.size()); !rest.starts_with(close); rest.remove_prefix(1)) {
            if (rest.empty()) throw UsageError("{}the quotation mark {} is never closed", place, open);
            if (open == "\"" && (rest.starts_with("\\\"") || rest.starts_with("\\\\"))) rest.remove_prefix(1);
            text += rest.front();
        }
        rest = trim(rest.substr(close.size()));
        return text;
    }
    return std::nullopt;
}

bool is_comment(std::string_view text) { return text.starts_with('#') || text.starts_with(';'); }

// Takes the text up to one of `separators`, or up to a comment, off the front of `rest`.
std::string take_bare(std::string_view& rest, std::string_view separators) {
    std::size_t end = std::min(rest.find_first_of(separators), rest.size());
    for (const char* comment : {" #", "\t#", " ;", "\t;"}) end = std::min(end, rest.find(comment));
    const std::string text(trim(rest.substr(0, end)));
    rest = trim(rest.substr(end));
    return text;
}

// Takes the name, and the = or : after it. Batch_Size, "batch size" and --batch-size all give --batch-size.
std::string take_name(std::string_view& rest, bool one_word, const std::string& place) {
    one_word = one_word || rest.starts_with('-') || rest.find_first_of("=:") == npos;
    const std::optional<std::string> quoted = take_quoted(rest, place);
    std::string name = to_lower(quoted ? *quoted : take_bare(rest, one_word ? "=: \t" : "=:"));
    if (rest.starts_with('=') || rest.starts_with(':')) rest = trim(rest.substr(1));
    std::replace_if(name.begin(), name.end(), [](char c) { return c == '_' || c == ' '; }, '-');
    return name.erase(0, name.find_first_not_of('-')).insert(0, "--");
}

// `[a, b]` is always a list. With `several`, so are `a b` and `a, b`.
std::vector<std::string> read_values(std::string_view rest, bool several, const std::string& place) {
    bool in_brackets = rest.starts_with('[');
    const std::string_view separators = in_brackets ? ", \t]" : several ? ", \t" : "";
    std::vector<std::string> values;
    for (rest = trim(rest.substr(in_brackets)); !rest.empty() && !is_comment(rest);) {
        if (rest.starts_with(',') || (in_brackets && rest.starts_with(']'))) {
            in_brackets = in_brackets && rest.starts_with(',');
            rest = trim(rest.substr(1));
            continue;
        }
        const std::optional<std::string> quoted = take_quoted(rest, place);
        std::string value = quoted ? *quoted : take_bare(rest, separators);
        if (!quoted && value.empty()) throw UsageError("{}a ] closes nothing", place);
        if (!quoted && (value.starts_with("--") || value.find(" --") != npos)) {
            throw UsageError("{}put each option on a line of its own", place);
        }
        if (!quoted && (value.ends_with(',') || value.ends_with(';'))) value.pop_back();
        const char* const home = std::getenv("HOME");
        if (value.starts_with("~/") && home != nullptr) value.replace(0, 1, home);
        values.push_back(std::move(value));
    }
    if (in_brackets) throw UsageError("{}the list has no ]; keep it on one line", place);
    return values;
}

std::string in_quotes(const std::string& text) {
    std::string result = "\"";
    for (const char c : text) (result += c == '"' || c == '\\' ? "\\" : "") += c;
    return result + '"';
}

}  // namespace

void Command::read_config_file(const std::string& path) {
    const std::string own_section = "[" + name_.substr(name_.rfind(' ') + 1) + "]";
    const auto find = [&](const std::string& name) {
        return std::find_if(options_.begin(), options_.end(), [&](const Option& option) {
            return option.name_ == name || (option.is_negatable() && option.negated_name() == name);
        });
    };
    std::map<const Option*, std::int64_t> line_of;
    LineReader reader(path);
    while (const std::optional<std::string> line = reader.next()) {
        const std::string place = fmt::format("{}, line {}: ", reader.name(), reader.line_number());
        if (reader.line_number() > max_config_lines) {
            throw UsageError("{}a config file may have at most {} lines", place, max_config_lines);
        }
        std::string_view rest = trim(*line);
        if (rest.ends_with(" \\")) rest = trim(rest.substr(0, rest.size() - 1));  // pasted from a shell
        if (rest.empty() || is_comment(rest) || rest == "---" || rest == "{" || rest == "}") continue;
        if (to_lower(rest).starts_with(own_section)) continue;
        if (rest.starts_with('[')) throw UsageError("{}the only section allowed is {}", place, own_section);

        const std::string_view whole = rest;
        std::string name = take_name(rest, false, place);
        auto option = find(name);
        if (option == options_.end()) {  // the sign may belong to a list's value: `train builtin:train`
            name = take_name(rest = whole, true, place);
            if (find(name) != options_.end() && find(name)->is_list()) option = find(name);
        }
        if (option == options_.end() || name == "--config") {
            throw UsageError("{}\"{}\" sets no option of {}; write `name = value`, or start a comment with #",
                             place, shortened(whole, 40), name_);
        }
        const auto [first, is_new] = line_of.try_emplace(&*option, reader.line_number());
        if (!is_new && !option->repeated_) {
            throw UsageError("{}{} was already set on line {}", place, name, first->second);
        }

        std::vector<std::string> values = read_values(rest, option->is_list() && !option->repeated_, place);
        if (values.empty() && option->is_flag()) values = {"true"};
        if (values.empty()) throw UsageError("{}{} needs a value on the same line", place, name);
        if (values.size() > 1 && !option->is_list()) throw UsageError("{}{} takes one value", place, name);

        if (!option->given_.empty() && option->origin_.empty()) continue;  // the command line overrides it
        option->given_.insert(option->given_.end(), values.begin(), values.end());
        option->negated_ = name != option->name_;
        option->origin_ = place;
    }
}

std::string Command::as_config_file(const std::vector<std::string>& left_out) const {
    std::string text;
    for (const Option& option : options_) {
        std::vector<std::string> values = option.current();
        if (values.empty() || option.is_positional() || option.name_ == "--config") continue;
        if (std::find(left_out.begin(), left_out.end(), option.name_) != left_out.end()) continue;
        if (option.is_list() || std::holds_alternative<std::string*>(option.variable_) ||
            std::holds_alternative<std::filesystem::path*>(option.variable_)) {
            std::transform(values.begin(), values.end(), values.begin(), in_quotes);
        }
        const std::string value = option.is_list() ? fmt::format("[{}]", fmt::join(values, ", ")) : values[0];
        text += fmt::format("{} = {}\n", option.name_.substr(2), value);
    }
    return text;
}

}  // namespace heed::cli
