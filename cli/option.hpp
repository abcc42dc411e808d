// One option of a Command (cli/command.hpp).
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "autograd/error.hpp"

namespace heed::cli {

// The command was typed wrongly. The exit status is 2, and the message points to --help.
class UsageError : public Error {
public:
    using Error::Error;
};

// One option, flag or positional argument, and the variable that receives it.
class Option {
public:
    using Variable = std::variant<bool*, std::optional<bool>*, int*, std::int64_t*, std::uint64_t*, double*,
                                  std::string*, std::filesystem::path*, std::vector<std::string>*>;

    Option(const std::string& usage, Variable variable, std::string help);

    Option& required();
    // Both ends are allowed. Without a range, a number must be finite, not negative, and fit its variable.
    Option& range(double low, double high = std::numeric_limits<double>::infinity());
    Option& choices(std::vector<std::string> allowed);
    // A vector takes one value or more. These narrow it:
    Option& at_most(int count);  // --train FILE [FILE]
    Option& repeated();          // --option A=1 --option B=2
    // What the help calls the default, in place of the variable's value: "from the preset". Empty for none.
    Option& default_text(std::optional<std::string> text);

private:
    friend class Command;

    bool is_positional() const { return !name_.starts_with("--"); }
    bool is_negatable() const { return std::holds_alternative<std::optional<bool>*>(variable_); }
    bool is_flag() const { return is_negatable() || std::holds_alternative<bool*>(variable_); }
    bool is_list() const { return std::holds_alternative<std::vector<std::string>*>(variable_); }
    std::string negated_name() const { return "--no-" + name_.substr(2); }
    std::string description() const;
    std::vector<std::string> current() const;  // the variable, as text
    std::string chosen(const std::string& typed, const std::vector<std::string>& choices,
                       const std::string& rule) const;
    void store() const;  // checks `given_` and puts it into the variable

    std::string name_, value_name_, help_;  // "--beam", "N"
    Variable variable_;
    bool required_ = false, repeated_ = false, negated_ = false;
    double low_ = 0, high_ = std::numeric_limits<double>::infinity();
    std::vector<std::string> choices_;
    int most_ = 1'000'000;
    std::optional<std::string> default_text_;
    std::vector<std::string> given_;
    std::string origin_;  // "run.toml, line 3: ", if it was given there
};

}  // namespace heed::cli
