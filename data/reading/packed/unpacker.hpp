// libarchive's reader, with exceptions in place of status codes.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "data/reading/input.hpp"

struct archive;

namespace heed::detail {

struct Member {
    std::string path{};
    std::int64_t bytes{};  // as the archive claims
    bool is_file{};        // not a folder or a link
};

class Unpacker {
public:
    explicit Unpacker(const std::string& path);  // a zip or tar file
    Unpacker(Input packed, int filter);          // one stream; `filter` is ARCHIVE_FILTER_XZ or the like
    Unpacker(const Unpacker&) = delete;
    Unpacker& operator=(const Unpacker&) = delete;

    std::optional<Member> next_member();
    std::size_t read(char* piece);  // from that member, as Input::Read

private:
    void open_stream();
    void check(std::int64_t status) const;

    Input packed_;
    std::int64_t fed_ = 0;        // bytes of packed_ given to libarchive
    std::exception_ptr failure_;  // of packed_: an exception must not fly through C
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace heed::detail
