// What a subcommand declares about an option. command.cpp hands it to CLI11.
#include <fmt/ranges.h>

#include "cli/command.hpp"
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
