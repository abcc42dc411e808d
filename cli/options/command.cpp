// CLI11 sorts the words, checks and converts the values, and lays out the help. It is slow to compile, so no
// other file includes it.
#include "cli/command.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "data/unicode.hpp"

namespace heed::cli {
namespace {

using Texts = std::vector<std::string>;

// Older versions of CLI11 break no lines. Newer ones break them at this width too.
std::string wrapped(const std::string& description) {
    std::string text, line;
    std::istringstream words(description);
    for (std::string word; words >> word; line += (line.empty() ? "" : " ") + word) {
        if (line.size() + word.size() >= 65) text += std::exchange(line, "") + '\n';
    }
    return text + line;
}

// CLI11 takes 010 for eight, lets nan and an overflow pass, and refuses 3e4 for an integer. So a number is
// first spelled plainly, or becomes "", which is in no range.
template <typename Number>
std::string plain_number(std::string text) {
    std::erase(text, '_');
    char* stop = nullptr;
    const double real = std::strtod(text.c_str(), &stop);
    if (text.empty() || stop != text.data() + text.size() || !std::isfinite(real)) return "";
    if constexpr (std::is_integral_v<Number>) {
        // 30.000 is thirty thousand in much of Europe.
        if (real != std::floor(real) || text.ends_with(".000")) return "";
        if (std::abs(real) <= 1e15) text = fmt::to_string(static_cast<std::int64_t>(real));
        Number exact = 0;
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), exact);
        return failure == std::errc() && *end == '\0' ? fmt::to_string(exact) : "";
    }
    return fmt::format("{:.17g}", real);
}

template <typename Number>
std::string number_rule(double low, double high) {
    const char* const kind = std::is_integral_v<Number> ? "a whole number" : "a finite number";
    if (std::isfinite(high)) return fmt::format("{} from {} to {}", kind, low, high);
    if (std::is_floating_point_v<Number>) return fmt::format("{}, {} or more", kind, low);
    return fmt::format("{} from {} to {}", kind, low, std::numeric_limits<Number>::max());
}

// In any letter case, but an exact match comes first: a program's "LSTM" is not Heed's "lstm".
CLI::Validator one_of(const Texts& choices) {
    const auto check = [=](std::string& text) -> std::string {
        if (choices.empty() || std::count(choices.begin(), choices.end(), text) > 0) return "";
        return CLI::IsMember(choices, CLI::IsMember::filter_fn_t(to_lower))(text);
    };
    return {check, ""};
}

}  // namespace

void Option::store() const {
    if (given_.empty() && !required_) return;
    CLI::App app;
    CLI::Option* option = app.add_option(name_)->required(required_)->add_result(given_);
    is_list() ? option->expected(1, most_) : option->take_last();
    // `check` sees a value as `respell` leaves it. The message shows it as it was typed.
    const auto require = [&](const std::string& rule, const CLI::Validator& check,
                             std::string (*respell)(std::string) = nullptr) {
        option->transform([=, this](const std::string& typed) {
            std::string text = respell != nullptr ? respell(typed) : typed;
            if (check(text).empty()) return text;
            const bool comma = respell != nullptr && typed.find(',') != std::string::npos;
            throw UsageError("{}{} is \"{}\"; it must be {}{}", origin_, name_, typed, rule,
                             comma ? ", written without a comma" : "");
        });
        app.parse(Texts{});
    };
    const auto fill = [&]<typename Value>(Value* variable) {
        if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::optional<bool>>) {
            require("true or false", one_of({"true", "yes", "on", "1", "false", "no", "off", "0"}));
            *variable = option->as<bool>() != negated_;
        } else if constexpr (std::is_arithmetic_v<Value>) {
            require(number_rule<Value>(low_, high_), CLI::Range(low_, high_), plain_number<Value>);
            option->results(*variable);
        } else {
            if (std::count(given_.begin(), given_.end(), "") > 0)
                throw UsageError("{}{} is empty", origin_, name_);
            require(fmt::format("one of {}", fmt::join(choices_, ", ")), one_of(choices_));
            if constexpr (std::is_same_v<Value, Texts>) {
                *variable = option->results();
            } else {
                *variable = option->results().back();
            }
        }
    };
    try {
        std::visit(fill, variable_);
    } catch (const CLI::ArgumentMismatch&) {
        throw UsageError("{}{} takes at most {} values, but got {}: {}", origin_, name_, most_, given_.size(),
                         fmt::join(given_, " "));
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}{}", origin_, error.what());
    }
}

Command::Command(std::string name, std::string summary, std::vector<std::string> arguments,
                 bool fused_by_default)
    : name_(std::move(name)),
      summary_(std::move(summary)),
      arguments_(std::move(arguments)),
      fused_by_default_(fused_by_default) {}

void Command::allow_config_file() {
    option("--config FILE", config_path_, "Read options from lines of `name = value`; flags override them");
}

void Command::parse() {
    // Of two options of one name, the first stands: a program's own --layers may be older than Heed's.
    std::set<std::string> names;
    std::erase_if(options_, [&](const Option& option) { return !names.insert(option.name_).second; });
    read_arguments();
    for (const Option& option : options_) {
        if (option.name_ == "--config") option.store();
    }
    if (!config_path_.empty()) read_config_file(config_path_);
    reapply();
}

// Sorts the words to their options. Checks come later, since a config file may add to them.
void Command::read_arguments() {
    const auto end = std::find(arguments_.begin(), arguments_.end(), "--");
    const bool wants_help = std::any_of(arguments_.begin(), end,
                                        [](const auto& word) { return word == "--help" || word == "-h"; });
    CLI::App app(summary_ + ".\n", name_);
    app.allow_extras()->set_help_flag();
    for (const Option& option : options_) {
        CLI::Option* declared = option.is_flag() ? app.add_flag(option.name_) : app.add_option(option.name_);
        declared->description(wrapped(option.description()))->type_name(option.value_name_)->take_all();
        declared->required(option.required_ && wants_help);
        if (option.is_list() && !option.repeated_) declared->expected(1, -1)->allow_extra_args();
        if (!option.is_negatable()) continue;
        declared->option_text("or " + option.negated_name());  // in place of an entry: the group "" is hidden
        app.add_flag(option.negated_name())
            ->take_all()
            ->excludes(declared)
            ->group(wants_help ? "" : "Options");
    }
    if (wants_help) {
        app.set_help_flag("-h,--help", "Show this help");
        fmt::print("{}\n", trim(app.help()));
        if (!examples_.empty()) fmt::print("\nExamples:\n  {}\n", fmt::join(examples_, "\n  "));
        throw HelpShown();
    }
    try {
        app.parse(Texts(arguments_.rbegin(), arguments_.rend()));
    } catch (const CLI::ArgumentMismatch&) {
        throw UsageError("{} needs a value", arguments_.back());
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}", error.what());
    }
    for (Option& option : options_) {
        option.negated_ = option.is_negatable() && app.count(option.negated_name()) > 0;
        option.given_ = app.get_option(option.negated_ ? option.negated_name() : option.name_)->results();
        for (const std::string& value : option.given_) {
            if (option.is_positional() || !value.starts_with("--")) continue;
            throw UsageError("{} needs a value, but {} follows it", option.name_, value);
        }
    }
    for (const std::string& extra : app.remaining()) {
        if (extra == "--") continue;
        if (extra.size() > 1 && extra.starts_with('-')) throw UsageError("there is no option {}", extra);
        throw UsageError("the argument \"{}\" is one too many", extra);
    }
}

bool Command::given(const std::string& name) const {
    for (const Option& option : options_) {
        if (option.name_ == name) return !option.given_.empty();
    }
    throw Error("Command::given: {} declares no option {}", name_, name);
}

std::map<std::string, std::vector<std::string>> Command::values() const {
    std::map<std::string, Texts> values;
    for (const Option& option : options_) values[option.name_] = option.given_;
    return values;
}

void Command::reapply() const {
    for (const Option& option : options_) option.store();
}

}  // namespace heed::cli
