#include "cli/option.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "data/unicode.hpp"

namespace heed::cli {
namespace {

using Texts = std::vector<std::string>;

Texts texts_of(const Texts& values) { return values; }
Texts texts_of(const std::string& value) { return value.empty() ? Texts{} : Texts{value}; }
Texts texts_of(const std::filesystem::path& value) { return texts_of(value.string()); }
Texts texts_of(std::optional<bool> value) { return value ? Texts{fmt::to_string(*value)} : Texts{}; }
template <typename Number>
Texts texts_of(const Number& value) {
    return {fmt::to_string(value)};
}

// A whole number may be written as 30000, 30_000 or 3e4. Much of Europe writes that as 30.000, so it is
// refused.
template <typename Number>
std::optional<Number> number_in(std::string text) {
    std::erase(text, '_');
    char* stop = nullptr;
    const double real = std::strtod(text.c_str(), &stop);
    if (text.empty() || *stop != '\0' || !std::isfinite(real)) return std::nullopt;
    if constexpr (std::is_integral_v<Number>) {
        if (real != std::floor(real) || text.ends_with(".000")) return std::nullopt;
        if (std::abs(real) <= 1e15) text = fmt::to_string(static_cast<std::int64_t>(real));
        Number exact = 0;
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), exact);
        return failure == std::errc() && *end == '\0' ? std::optional(exact) : std::nullopt;
    }
    return static_cast<Number>(real);
}

template <typename Number>
std::string number_rule(double low, double high) {
    const char* const kind = std::is_integral_v<Number> ? "a whole number" : "a finite number";
    if (std::isfinite(high)) return fmt::format("{} from {} to {}", kind, low, high);
    if (std::is_floating_point_v<Number>) return fmt::format("{}, {} or more", kind, low);
    return fmt::format("{} from {} to {}", kind, low, std::numeric_limits<Number>::max());
}

}  // namespace

// In any letter case, but an exact match comes first: a program's "LSTM" is not Heed's "lstm".
std::string Option::chosen(const std::string& typed, const Texts& choices, const std::string& rule) const {
    if (typed.empty()) throw UsageError("{}{} is empty", origin_, name_);
    if (choices.empty() || std::ranges::count(choices, typed) > 0) return typed;
    const auto found = std::ranges::find(choices, to_lower(typed), to_lower);
    if (found == choices.end())
        throw UsageError("{}{} is \"{}\"; it must be {}", origin_, name_, typed, rule);
    return *found;
}

void Option::store() const {
    if (given_.empty() && required_) throw UsageError("{} is required", name_);
    if (given_.empty()) return;
    if (is_list() && std::ssize(given_) > most_) {
        throw UsageError("{}{} takes at most {} values, but got {}: {}", origin_, name_, most_, given_.size(),
                         fmt::join(given_, " "));
    }
    const auto fill = [&]<typename Value>(Value* variable) {
        const std::string rule = fmt::format("one of {}", fmt::join(choices_, ", "));
        if constexpr (std::is_same_v<Value, Texts>) variable->clear();
        for (const std::string& typed : given_) {  // all are checked, and the last one counts
            if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::optional<bool>>) {
                const std::string word =
                    chosen(typed, {"true", "yes", "on", "1", "false", "no", "off", "0"}, "true or false");
                *variable = (word == "true" || word == "yes" || word == "on" || word == "1") != negated_;
            } else if constexpr (std::is_arithmetic_v<Value>) {
                const std::optional<Value> number = number_in<Value>(typed);
                if (!number || *number < low_ || *number > high_) {
                    throw UsageError("{}{} is \"{}\"; it must be {}{}", origin_, name_, typed,
                                     number_rule<Value>(low_, high_),
                                     typed.find(',') != typed.npos ? ", written without a comma" : "");
                }
                *variable = *number;
            } else if constexpr (std::is_same_v<Value, Texts>) {
                variable->push_back(chosen(typed, choices_, rule));
            } else {
                *variable = chosen(typed, choices_, rule);
            }
        }
    };
    std::visit(fill, variable_);
}

Option::Option(const std::string& usage, Variable variable, std::string help)
    : name_(usage.substr(0, usage.find(' '))),
      value_name_(trim(std::string_view(usage).substr(name_.size()))),
      help_(std::move(help)),
      variable_(variable) {}

Option& Option::required() {
    required_ = true;
    return *this;
}

Option& Option::range(double low, double high) {
    low_ = low;
    high_ = high;
    return *this;
}

Option& Option::choices(std::vector<std::string> allowed) {
    choices_ = std::move(allowed);
    return *this;
}

Option& Option::at_most(int count) {
    most_ = count;
    return *this;
}

Option& Option::repeated() {
    repeated_ = true;
    return *this;
}

Option& Option::default_text(std::optional<std::string> text) {
    default_text_ = std::move(text);
    return *this;
}

std::string Option::description() const {
    std::string text = help_;
    if (!choices_.empty()) text += fmt::format(": {}", fmt::join(choices_, ", "));
    if (required_) return text;
    const std::string value =
        default_text_.value_or(is_flag() ? "" : fmt::format("{}", fmt::join(current(), " ")));
    return value.empty() ? text : fmt::format("{} (default: {})", text, value);
}

std::vector<std::string> Option::current() const {
    return std::visit([](const auto* variable) { return texts_of(*variable); }, variable_);
}

}  // namespace heed::cli
