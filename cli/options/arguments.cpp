// Sorts the words of a command line to their options. CLI11 is slow to compile, so no other file includes it.
#include <CLI/CLI.hpp>

#include "cli/command.hpp"

namespace heed::cli {

void Command::read_arguments() {
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    for (const Option& option : options_) {
        if (option.is_negatable()) app.add_flag(option.negated_name());
        CLI::Option* declared = option.is_flag() ? app.add_flag(option.name_) : app.add_option(option.name_);
        declared->take_all();
        if (option.is_list() && !option.repeated_) declared->expected(1, -1)->allow_extra_args();
    }
    try {
        app.parse(std::vector<std::string>(arguments_.rbegin(), arguments_.rend()));
    } catch (const CLI::ArgumentMismatch&) {
        throw UsageError("{} needs a value", arguments_.back());
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}", error.what());
    }

    for (Option& option : options_) {
        option.given_ = app.get_option(option.name_)->results();
        if (option.is_negatable() && app.count(option.negated_name()) > 0) {
            if (!option.given_.empty()) throw UsageError("give only one of {}", option.usage());
            option.given_ = app.get_option(option.negated_name())->results();
            option.negated_ = true;
        }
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

}  // namespace heed::cli
