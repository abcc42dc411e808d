#include "cli/command.hpp"

#include <algorithm>
#include <sstream>

namespace heed::cli {
namespace {

constexpr std::size_t help_indent = 28, help_width = 100;

// "  --beam N       description", with the description wrapped in its column.
std::string help_entry(const std::string& usage, const std::string& description) {
    std::string text, line = "  " + usage + " ";
    std::istringstream words(description);
    for (std::string word; words >> word;) {
        if (line.size() + 1 + word.size() > help_width) {
            text += line + '\n';
            line.clear();
        }
        line.resize(std::max(line.size() + 1, help_indent), ' ');
        line += word;
    }
    return text + line + '\n';
}

}  // namespace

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
    for (const std::string& argument : arguments_) {
        if (argument == "--") break;
        if (argument != "--help" && argument != "-h") continue;
        fmt::print("{}", help());
        throw HelpShown();
    }
    read_arguments();
    reapply();
    if (!config_path_.empty()) read_config_file(config_path_);
    reapply();
    for (const Option& option : options_) {
        if (option.required_ && option.given_.empty()) throw UsageError("{} is required", option.name_);
    }
}

bool Command::given(const std::string& name) const {
    for (const Option& option : options_) {
        if (option.name_ == name) return !option.given_.empty();
    }
    throw Error("Command::given: {} declares no option {}", name_, name);
}

void Command::reapply() const {
    for (const Option& option : options_) option.store();
}

std::string Command::help() const {
    std::string usage = name_, positionals, named;
    for (const Option& option : options_) {
        if (option.required_) usage += " " + option.usage();
        if (!option.required_ && option.is_positional()) usage += " [" + option.usage() + "]";
        (option.is_positional() ? positionals : named) += help_entry(option.usage(), option.description());
    }
    std::string text = fmt::format("{}.\n\nUsage: {} [OPTIONS]\n", summary_, usage);
    if (!positionals.empty()) text += "\nArguments:\n" + positionals;
    text += "\nOptions:\n" + named + help_entry("-h, --help", "Show this help");
    if (!examples_.empty()) text += examples_.size() == 1 ? "\nExample:\n" : "\nExamples:\n";
    for (const std::string& example : examples_) text += "  " + example + '\n';
    return text;
}

}  // namespace heed::cli
