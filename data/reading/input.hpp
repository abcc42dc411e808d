// Bytes, a piece at a time, from wherever they come: a file, standard input, a decompressor or an archive.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace heed::detail {

inline constexpr const char* standard_input = "standard input";  // its name in messages
inline constexpr std::size_t piece_bytes = 1 << 16;

// No real text shrinks this much. A file that does is a bomb, and is refused before it fills the memory.
inline constexpr std::size_t max_unpacking_ratio = 200;
inline constexpr std::size_t bytes_at_any_ratio = 100'000'000;

class Input {
public:
    // Writes up to piece_bytes, and returns how many: 0 only at the end.
    using Read = std::function<std::size_t(char* piece)>;

    Input(std::string name, Read read) : name_(std::move(name)), read_(std::move(read)) {}

    std::string_view peek();  // the next piece, which stays to be taken
    std::string_view take();  // the next piece, valid until the next call; empty at the end
    std::string take_all();   // up to max_corpus_bytes

    bool has_piece() const { return waiting_; }        // whether take() needs no reading
    const std::string& name() const { return name_; }  // for messages

private:
    std::string name_;
    Read read_;
    std::string piece_;
    bool waiting_ = false;  // piece_ was seen, but not taken
};

// The file's contents, decompressed. "-" is standard input, which is handed over as it comes.
Input open_input(const std::string& path);

// Throws once `input` has given too much for the packed bytes that it has used so far.
Input guard_against_bombs(Input input, std::function<std::size_t()> packed_bytes);
void check_ratio(const std::string& file, std::size_t bytes, std::size_t packed_bytes);

bool standard_input_has_bytes(int wait_milliseconds);

// "Pairs.CSV.gz" gives "Pairs.CSV" and ".csv".
std::string without_compression(const std::string& path);
std::string extension_of(const std::string& path);

}  // namespace heed::detail
