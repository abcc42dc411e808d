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

#include <deque>
#include <map>

#include "cli/option.hpp"

namespace heed::cli {

// Thrown by Command::parse once it has printed the help.
struct HelpShown {};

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
