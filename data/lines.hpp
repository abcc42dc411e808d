// Reads UTF-8 text line by line, from a plain or compressed file, a pipe or the keyboard.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "autograd/error.hpp"

namespace heed {

namespace detail {
class Input;
}

inline constexpr std::size_t max_line_bytes = 100'000;

// One line was too long or not UTF-8. The reader has moved past it, so a caller may report it and read on.
class BadLine : public Error {
public:
    using Error::Error;
};

// Only "\n" ends a line, so U+2028, a form feed or a stray "\r" stay inside theirs. A byte-order mark and the
// "\r" of "\r\n" are removed; no other character is changed.
class LineReader {
public:
    // The path "-" is standard input, which must be plain text.
    explicit LineReader(const std::string& path, std::size_t max_bytes = max_line_bytes);
    explicit LineReader(detail::Input input, std::size_t max_bytes = max_line_bytes);

    // The next line as soon as it is complete, or nothing at the end. Throws BadLine, or Error if the
    // input as a whole is unreadable (cut-off gzip, UTF-16, lines that end in "\r" alone).
    std::optional<std::string> next();

    // Whether next() would return without waiting for somebody to type or send more to standard input.
    bool ready();

    const std::string& name() const { return name_; }          // the path, or "standard input"
    std::int64_t line_number() const { return line_number_; }  // of the last line read, from 1

private:
    void fill();
    bool has_answer();
    void check_first_line(std::string_view line, bool terminated) const;
    void check_line(std::string_view line) const;

    std::string name_;
    std::size_t max_bytes_;
    std::unique_ptr<detail::Input, void (*)(detail::Input*)> input_;
    std::string buffer_;  // bytes read, of which those before start_ are used
    std::size_t start_ = 0;
    std::int64_t line_number_ = 0;
    bool ended_ = false;     // nothing more will arrive
    bool skipping_ = false;  // the rest of an over-long line is still to be thrown away
};

// Every line, empty ones included.
std::vector<std::string> read_lines(const std::string& path);

}  // namespace heed
