#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "autograd/error.hpp"
#include "models/train/ranks.hpp"
#include "viz/text.hpp"

namespace heed::cli {

void note(std::string_view message) {
    if (heed::detail::ranks().is_first()) std::fputs((printable(message) + '\n').c_str(), stderr);
}

void print_text(std::string_view text) {
    static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
    for (std::size_t end = 0; is_terminal && (end = text.find_first_of("\t\n")) != std::string_view::npos;) {
        fmt::print("{}{}", printable(text.substr(0, end)), text[end]);
        text.remove_prefix(end + 1);
    }
    fmt::print("{}", is_terminal ? printable(text) : text);
}

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw Error("cannot write to standard output: {}", std::strerror(errno));
    }
}

}  // namespace heed::cli
