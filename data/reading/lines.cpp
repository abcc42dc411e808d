#include "data/lines.hpp"

#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "data/unicode.hpp"

namespace heed {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t npos = std::string::npos;

bool standard_input_has_bytes(int wait_milliseconds) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    // For a device that it cannot watch, such as /dev/tty, macOS answers POLLNVAL at once.
    return poll(&input, 1, wait_milliseconds) > 0 && (input.revents & POLLNVAL) == 0;
}

// Unlike fread, read hands over a typed line without waiting for the chunk to fill.
std::size_t read_standard_input(char* chunk, std::size_t size) {
    while (true) {
        const ssize_t count = read(STDIN_FILENO, chunk, size);
        if (count >= 0) return count;
        if (errno != EINTR && errno != EAGAIN) throw Error("cannot read standard input: {}", strerror(errno));
        standard_input_has_bytes(-1);
    }
}

std::size_t read_file(gzFile file, const std::string& name, char* chunk, std::size_t size) {
    const int count = gzread(file, chunk, static_cast<unsigned>(size));
    int status = Z_OK;
    gzerror(file, &status);
    if (status == Z_ERRNO) throw Error("cannot read {}: {}", name, strerror(errno));
    if (status == Z_BUF_ERROR) throw Error("{}: the gzip data is cut off; download or copy it again", name);
    if (status != Z_OK) throw Error("{}: the gzip data is damaged; download or copy it again", name);
    return count;
}

}  // namespace

LineReader::LineReader(const std::string& path, std::size_t max_bytes)
    : name_(path == "-" ? "standard input" : path), max_bytes_(max_bytes), file_(nullptr, gzclose) {
    if (path == "-") return;
    file_.reset(gzopen(path.c_str(), "rb"));
    if (!file_) throw Error("cannot open {}: {}", path, strerror(errno));
}

void LineReader::fill() {
    std::array<char, 1 << 16> chunk;
    const std::size_t count = file_ ? read_file(file_.get(), name_, chunk.data(), chunk.size())
                                    : read_standard_input(chunk.data(), chunk.size());
    buffer_.erase(0, start_).append(chunk.data(), count);
    start_ = 0;
    ended_ = count == 0;
}

// Whether the buffer holds enough to answer next(): a whole line, too much of one, or the end of the input.
bool LineReader::has_answer() {
    if (skipping_) {
        const std::size_t end = buffer_.find('\n', start_);
        skipping_ = end == npos;
        start_ = skipping_ ? buffer_.size() : end + 1;
    }
    const std::size_t longest = max_bytes_ + byte_order_mark.size() + 1;  // and a "\r"
    return ended_ || buffer_.find('\n', start_) != npos || buffer_.size() - start_ > longest;
}

bool LineReader::ready() {
    while (!has_answer()) {
        if (!file_ && !standard_input_has_bytes(0)) return false;
        fill();
    }
    return true;
}

std::optional<std::string> LineReader::next() {
    while (!has_answer()) fill();
    if (start_ == buffer_.size()) return std::nullopt;

    const std::size_t end = std::min(buffer_.find('\n', start_), buffer_.size());
    std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
    const bool terminated = end < buffer_.size();
    start_ = terminated ? end + 1 : end;
    skipping_ = !terminated && !ended_;
    ++line_number_;

    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());  // any line: `cat a b`
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (line_number_ == 1) check_first_line(line, terminated);
    check_line(line);
    return std::string(line);
}

// Faults of the whole input, after which reading on makes no sense.
void LineReader::check_first_line(std::string_view line, bool terminated) const {
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
        throw Error(
            "{}, line 1: the text is UTF-16, not UTF-8; convert it with "
            "`iconv -f UTF-16 -t UTF-8 FILE > NEW_FILE`",
            name_);
    }
    for (const std::string_view signature :
         {"PK\3\4", "\x1F\x8B", "\3757zXZ", "BZh91AY", "\x28\xB5\x2F\xFD"}) {
        if (!line.starts_with(signature)) continue;
        throw Error("{} is an archive or a workbook, not text; unpack it, or save it as CSV in UTF-8", name_);
    }
    const auto returns = std::count(line.begin(), line.end(), '\r');
    if (returns > 0 && (!terminated || returns > 2)) {
        throw Error(
            "{}: its lines end in carriage returns alone; convert it with "
            "`tr '\\r' '\\n' < FILE > NEW_FILE`",
            name_);
    }
}

void LineReader::check_line(std::string_view line) const {
    if (skipping_ || line.size() > max_bytes_) {
        throw BadLine("{}, line {}: longer than the limit of {} bytes; put one sentence on each line", name_,
                      line_number_, max_bytes_);
    }
    if (line.find('\0') != npos) {
        throw BadLine(
            "{}, line {}: a zero byte, so this is not UTF-8 text; if it is UTF-16, convert it with "
            "`iconv -f UTF-16LE -t UTF-8 FILE > NEW_FILE`",
            name_, line_number_);
    }
    if (const std::size_t at = find_invalid_utf8(line); at != npos) {
        throw BadLine(
            "{}, line {}: byte {} (0x{:02X}) is not UTF-8; if the text is Latin-1 or Windows-1252, "
            "convert it with `iconv -f WINDOWS-1252 -t UTF-8 FILE > NEW_FILE`",
            name_, line_number_, at + 1, static_cast<unsigned char>(line[at]));
    }
}

std::vector<std::string> read_lines(const std::string& path) {
    LineReader reader(path);
    std::vector<std::string> lines;
    while (auto line = reader.next()) lines.push_back(std::move(*line));
    return lines;
}

}  // namespace heed
