#include "viz/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace heed {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

Terminal terminal_of(std::FILE* stream) {
    if (isatty(fileno(stream)) == 0 || environment("TERM") == "dumb") return {};
    winsize size{};
    const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return {
        .interactive = true, .colour = environment("NO_COLOR").empty(), .width = known ? size.ws_col : 80};
}

}  // namespace heed
