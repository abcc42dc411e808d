#include "data/reading/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "autograd/error.hpp"
#include "data/reading/packed/packed.hpp"
#include "data/reading/text.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// Unlike fread, read hands over a typed line without waiting for the piece to fill.
std::size_t read_standard_input(char* piece) {
    while (true) {
        const ssize_t count = read(STDIN_FILENO, piece, piece_bytes);
        if (count >= 0) return count;
        if (errno != EINTR && errno != EAGAIN) throw Error("cannot read standard input: {}", strerror(errno));
        standard_input_has_bytes(-1);
    }
}

Input open_file(const std::string& path, const std::shared_ptr<std::size_t>& bytes_read) {
    std::FILE* opened = std::fopen(path.c_str(), "rb");
    if (opened == nullptr) throw Error("cannot open {}: {}", path, strerror(errno));
    return {path, [path, bytes_read, file = std::shared_ptr<std::FILE>(opened, std::fclose)](char* piece) {
                const std::size_t count = std::fread(piece, 1, piece_bytes, file.get());
                if (std::ferror(file.get()) != 0) throw Error("cannot read {}: {}", path, strerror(errno));
                *bytes_read += count;
                return count;
            }};
}

}  // namespace

std::string_view Input::peek() {
    if (!waiting_) {
        piece_.resize(piece_bytes);
        piece_.resize(read_(piece_.data()));
        waiting_ = true;
    }
    return piece_;
}

std::string_view Input::take() {
    waiting_ = peek().empty();  // the end stays, so that Ctrl-D need not be typed twice
    return piece_;
}

std::string Input::take_all() {
    std::string all;
    while (!peek().empty()) {
        check_size(name_, 0, all.size() + peek().size());
        all += take();
    }
    return all;
}

Input open_input(const std::string& path) {
    if (path == "-") return {standard_input, read_standard_input};
    const auto bytes_read = std::make_shared<std::size_t>(0);
    return guard_against_bombs(decompressed(open_file(path, bytes_read)),
                               [bytes_read] { return *bytes_read; });
}

Input guard_against_bombs(Input input, std::function<std::size_t()> packed_bytes) {
    const std::string name = input.name();
    auto read = [inner = std::move(input), used = std::move(packed_bytes),
                 total = std::size_t{0}](char* piece) mutable {
        const std::size_t count = inner.take().copy(piece, piece_bytes);
        check_ratio(inner.name(), total += count, used());
        return count;
    };
    return {name, std::move(read)};
}

void check_ratio(const std::string& file, std::size_t bytes, std::size_t packed_bytes) {
    if (bytes <= std::max(bytes_at_any_ratio, max_unpacking_ratio * packed_bytes)) return;
    throw Error("{}: it unpacks to more than the limit of {} times its size, as no real text does", file,
                max_unpacking_ratio);
}

bool standard_input_has_bytes(int wait_milliseconds) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    // For a device that it cannot watch, such as /dev/tty, macOS answers POLLNVAL at once.
    return poll(&input, 1, wait_milliseconds) > 0 && (input.revents & POLLNVAL) == 0;
}

std::string without_compression(const std::string& path) {
    const std::string lower = to_lower(path);
    for (const std::string_view ending : {".gz", ".xz", ".bz2", ".zst"}) {
        if (lower.ends_with(ending)) return path.substr(0, path.size() - ending.size());
    }
    return path;
}

std::string extension_of(const std::string& path) {
    return to_lower(std::filesystem::path(without_compression(path)).extension().string());
}

}  // namespace heed::detail
