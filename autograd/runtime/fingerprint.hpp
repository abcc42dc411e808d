// A count and an FNV-1a checksum, by which a resumed run recognises its data.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace heed::detail {

struct Fingerprint {
    void add(std::string_view text) {
        for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
    }
    std::string of(std::size_t count, std::string_view things) const {
        return fmt::format("{} {} with checksum {:016x}", count, things, hash);
    }

    std::uint64_t hash = 0xcbf29ce484222325;
};

}  // namespace heed::detail
