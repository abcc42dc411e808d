// Subcommands of your own, beside those of `heed` or in their place. cli/command.hpp shows how to write one.
//
//     int main(int argc, char** argv) {
//         return heed::cli::run(argc, argv, {}, {{"greet", greet_command, "Say hello"}});
//     }
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/cli.hpp"
#include "cli/command.hpp"

namespace heed::cli {

// The second constructor lets your function be called `train` or `score`, although Heed has those names too.
struct CommandFunction : std::function<int(Command&)> {
    using function::function;
    CommandFunction(int (*plain)(Command&)) : function(plain) {}
};

struct Subcommand {
    std::string name;
    CommandFunction function;  // returns the exit status, or throws
    std::string summary;       // one line for the help, without a full stop
};

// `run` with more subcommands. One that has the name of a built-in one replaces it.
int run(int argc, const char* const* argv, const Settings& settings, const std::vector<Subcommand>& extra);

// For a program that is no translator: the same help, errors and exit statuses, but only these subcommands.
int run_only(int argc, const char* const* argv, const std::vector<Subcommand>& subcommands);

}  // namespace heed::cli
