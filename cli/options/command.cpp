// CLI11 sorts the words to their options, and lays out the help. It is slow to compile, so no
// other file includes it.
#include "cli/command.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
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
    std::set<std::string> names;
    for (const Option& option : options_) {
        if (!names.insert(option.name_).second)
            throw Error("the program declares the option {} twice", option.name_);
    }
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
