#include "data/lines.hpp"

#include <algorithm>

#include "data/reading/packed/packed.hpp"
#include "data/reading/text.hpp"

namespace heed {
namespace {

constexpr std::size_t npos = std::string::npos;

}  // namespace

LineReader::LineReader(const std::string& path, std::size_t max_bytes)
    : LineReader(detail::open_input(path), max_bytes) {}

LineReader::LineReader(detail::Input input, std::size_t max_bytes)
    : name_(input.name()),
      max_bytes_(max_bytes),
      input_(new detail::Input(std::move(input)), [](detail::Input* owned) { delete owned; }) {}

void LineReader::fill() {
    const std::string_view piece = input_->take();
    buffer_.erase(0, start_).append(piece);
    start_ = 0;
    ended_ = piece.empty();
}

// Whether the buffer holds enough to answer next(): a whole line, too much of one, or the end of the input.
bool LineReader::has_answer() {
    if (skipping_) {
        const std::size_t end = buffer_.find('\n', start_);
        skipping_ = end == npos;
        start_ = skipping_ ? buffer_.size() : end + 1;
    }
    const std::size_t longest = max_bytes_ + detail::byte_order_mark.size() + 1;  // and a "\r"
    return ended_ || buffer_.find('\n', start_) != npos || buffer_.size() - start_ > longest;
}

bool LineReader::ready() {
    while (!has_answer()) {
        const bool may_wait = name_ == detail::standard_input && !input_->has_piece();
        if (may_wait && !detail::standard_input_has_bytes(0)) return false;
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

    // On any line, since `cat a b` leaves one in the middle.
    if (line.starts_with(detail::byte_order_mark)) line.remove_prefix(detail::byte_order_mark.size());
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (line_number_ == 1) check_first_line(line, terminated);
    check_line(line);
    return std::string(line);
}

// Faults of the whole input, after which reading on makes no sense.
void LineReader::check_first_line(std::string_view line, bool terminated) const {
    if (detail::is_compressed(line) || detail::is_archive(line)) {
        throw Error("{} is compressed, an archive or a workbook, not text; {}", name_,
                    name_ == detail::standard_input ? "give the file's name instead"
                                                    : "unpack it, or save it as CSV in UTF-8");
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
    detail::check_utf8(name_, line_number_, line);
}

std::vector<std::string> read_lines(const std::string& path) {
    detail::Text text = detail::read_plain(detail::open_input(path));
    return {std::make_move_iterator(text.sentences.begin()), std::make_move_iterator(text.sentences.end())};
}

}  // namespace heed
