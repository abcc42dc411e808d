// The subcommands, one file each. Each returns the exit status; cli/program/cli.cpp lists them.
#pragma once

#include "cli/command.hpp"

namespace heed::cli {

int train_command(Command& command);
int translate_command(Command& command);
int score_command(Command& command);
int bleu_command(Command& command);
int evaluate_command(Command& command);
int align_command(Command& command);
int report_command(Command& command);
int plot_command(Command& command);
int data_command(Command& command);
int check_command(Command& command);
int export_command(Command& command);

// The program as the user typed it, such as "build/bin/heed", for a command that they can paste.
std::string& program_as_typed();

}  // namespace heed::cli
