// From an option's text to its variable, and back.
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "cli/command.hpp"
#include "data/unicode.hpp"

namespace heed::cli {
namespace {

using Texts = std::vector<std::string>;

bool is_among(const std::string& text, const Texts& texts) {
    return std::find(texts.begin(), texts.end(), text) != texts.end();
}

// Also 30_000 and, for an integer, 3e4. Nothing if it is not finite or does not fit.
template <typename Number>
std::optional<Number> parse_number(std::string text) {
    std::erase(text, '_');
    const char* const end = text.c_str() + text.size();
    if constexpr (std::is_integral_v<Number>) {
        Number exact = 0;
        const auto [stop, failure] = std::from_chars(text.c_str(), end, exact);
        if (stop == end && failure == std::errc()) return exact;
    }
    char* stop = nullptr;
    const double real = std::strtod(text.c_str(), &stop);
    if (text.empty() || stop != end || !std::isfinite(real)) return std::nullopt;
    if constexpr (std::is_integral_v<Number>) {
        const double largest = std::min(static_cast<double>(std::numeric_limits<Number>::max()), 1e15);
        const double smallest = std::is_signed_v<Number> ? -largest : 0;
        if (real != std::floor(real) || real < smallest || real > largest) return std::nullopt;
        // 30.000 is thirty thousand in much of Europe.
        if (text.ends_with(".000")) return std::nullopt;
    }
    return static_cast<Number>(real);
}

Texts texts_of(const Texts& values) { return values; }
Texts texts_of(const std::string& value) { return value.empty() ? Texts{} : Texts{value}; }
Texts texts_of(const std::filesystem::path& value) { return texts_of(value.string()); }
Texts texts_of(std::optional<bool> value) { return value ? Texts{fmt::to_string(*value)} : Texts{}; }
template <typename Number>
Texts texts_of(const Number& value) {
    return {fmt::to_string(value)};
}

}  // namespace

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

Option& Option::default_text(std::string text) {
    default_text_ = std::move(text);
    return *this;
}

std::string Option::usage() const {
    if (is_negatable()) return name_ + ", " + negated_name();
    const bool open_ended = is_list() && !repeated_ && most_ > 2;
    return (value_name_.empty() ? name_ : name_ + " " + value_name_) + (open_ended ? "..." : "");
}

std::string Option::description() const {
    std::string text = help_;
    if (!choices_.empty()) text += fmt::format(": {}", fmt::join(choices_, ", "));
    if (required_) return is_positional() ? text : text + " (required)";
    const std::string value =
        default_text_.value_or(is_flag() ? "" : fmt::format("{}", fmt::join(current(), " ")));
    return value.empty() ? text : fmt::format("{} (default: {})", text, value);
}

std::vector<std::string> Option::current() const {
    return std::visit([](const auto* variable) { return texts_of(*variable); }, variable_);
}

template <typename Value>
Value Option::read(const std::string& text) const {
    const auto refusal = [&](const std::string& wanted) {
        return UsageError("{}{} is \"{}\"; it must be {}", origin_, name_, text, wanted);
    };
    if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::optional<bool>>) {
        if (is_among(to_lower(text), {"true", "yes", "on", "1"})) return !negated_;
        if (is_among(to_lower(text), {"false", "no", "off", "0"})) return negated_;
        throw refusal("true or false");
    } else if constexpr (std::is_arithmetic_v<Value>) {
        const std::optional<Value> number = parse_number<Value>(text);
        if (number && static_cast<double>(*number) >= low_ && static_cast<double>(*number) <= high_) {
            return *number;
        }
        const char* const kind = std::is_integral_v<Value> ? "a whole number" : "a finite number";
        const char* const hint = text.find(',') == std::string::npos ? "" : ", written without a comma";
        if (std::isfinite(high_)) throw refusal(fmt::format("{} from {} to {}{}", kind, low_, high_, hint));
        if (std::is_floating_point_v<Value>) throw refusal(fmt::format("{}, {} or more{}", kind, low_, hint));
        throw refusal(fmt::format("{} from {} to {}{}", kind, low_, std::numeric_limits<Value>::max(), hint));
    } else {
        if (text.empty()) throw UsageError("{}{} is empty", origin_, name_);
        if (choices_.empty() || is_among(text, choices_)) return text;
        for (const std::string& choice : choices_) {
            if (to_lower(choice) == to_lower(text)) return choice;
        }
        throw refusal(fmt::format("one of {}", fmt::join(choices_, ", ")));
    }
}

void Option::store() const {
    if (given_.empty()) return;
    if (is_list() && std::ssize(given_) > most_) {
        throw UsageError("{}{} takes at most {} values, but got {}: {}", origin_, name_, most_, given_.size(),
                         fmt::join(given_, " "));
    }
    const auto fill = [&]<typename Value>(Value* variable) {
        if constexpr (std::is_same_v<Value, Texts>) {
            variable->clear();
            for (const std::string& text : given_) variable->push_back(read<std::string>(text));
        } else {
            for (const std::string& text : given_) *variable = read<Value>(text);  // the last one counts
        }
    };
    std::visit(fill, variable_);
}

}  // namespace heed::cli
