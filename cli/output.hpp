// Results go to standard output, with fmt::print. Everything else goes to standard error.
#pragma once

#include <string_view>

namespace heed::cli {

// One line on standard error. Control characters in it, from a user's file perhaps, are made harmless.
void note(std::string_view message);

// Prints a result that holds text from a user's file or model. A file or a pipe gets it exactly. On a
// terminal, control characters other than tabs and line breaks are made harmless.
void print_text(std::string_view text);

// Sends on what has been printed, and throws if it could not be written. Every command ends with this.
void flush_output();

}  // namespace heed::cli
