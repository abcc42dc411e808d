// Command: how a subcommand declares its options and reads them. One function does both, then the work:
//
//     int greet_command(Command& command) {
//         std::string name;
//         Index times = 1;
//         command.option("NAME", name, "Whom to greet").required();
//         command.option("--times N", times, "How often").range(1, 10);
//         command.example("heed greet Ada --times 2");
//         command.parse();
//         ...
//         return 0;
//     }
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <limits>
#include <map>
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

// Thrown by Command::parse once it has printed the help.
struct HelpShown {};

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
    Option& default_text(std::string text);

private:
    friend class Command;

    bool is_positional() const { return !name_.starts_with("--"); }
    bool is_negatable() const { return std::holds_alternative<std::optional<bool>*>(variable_); }
    bool is_flag() const { return is_negatable() || std::holds_alternative<bool*>(variable_); }
    bool is_list() const { return std::holds_alternative<std::vector<std::string>*>(variable_); }
    std::string negated_name() const { return "--no-" + name_.substr(2); }
    std::string description() const;
    std::vector<std::string> current() const;  // the variable, as text
    void store() const;                        // checks `given_` and puts it into the variable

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

class Command {
public:
    // `name` is the program's and the subcommand's, "heed translate"; `arguments` are the words after it.
    Command(std::string name, std::string summary, std::vector<std::string> arguments, bool fused_by_default);

    // `usage` is "--beam N", "MODEL" for a positional argument, or "--json" for a bool. An optional<bool>
    // called "--header" gets "--no-header" too. The variable's value is the default, which the help shows.
    template <typename Value>
    Option& option(const std::string& usage, Value& variable, std::string help) {
        return options_.emplace_back(usage, &variable, std::move(help));
    }

    // Adds --config FILE, whose lines are `name = value`. The command line overrides it.
    void allow_config_file();

    void example(std::string line) { examples_.push_back(std::move(line)); }

    // Fills the variables, or throws UsageError or HelpShown.
    void parse();

    // Whether "--beam" was on the command line or in the config file.
    bool given(const std::string& name) const;

    // What was given there to each option and argument, by its name.
    std::map<std::string, std::vector<std::string>> values() const;

    // Fills the variables again. So that flags override a preset: parse(); recipe = preset(name); reapply();
    void reapply() const;

    // The options' present values as a config file that gives them again, but for those named.
    std::string as_config_file(const std::vector<std::string>& left_out = {}) const;

    const std::string& name() const { return name_; }
    const std::vector<std::string>& arguments() const { return arguments_; }
    bool fused_by_default() const { return fused_by_default_; }

private:
    void read_arguments();
    void read_config_file(const std::string& path);  // config_file.cpp

    std::string name_, summary_, config_path_;
    std::vector<std::string> arguments_, examples_;
    bool fused_by_default_;
    std::deque<Option> options_;
};

}  // namespace heed::cli
