// The one function of zlib that a model file's checksum needs.
#include <zlib.h>

#include <array>
#include <cstdint>
#include <span>

uLong crc32_z(uLong before, const Bytef* bytes, z_size_t size) {
    static constexpr auto remainders = [] {
        std::array<std::uint32_t, 256> table{};
        for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
            std::uint32_t& r = table[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) r = (r >> 1) ^ (r % 2 == 1 ? 0xEDB88320 : 0);
        }
        return table;
    }();
    auto crc = ~static_cast<std::uint32_t>(before);
    for (const Bytef byte : std::span(bytes, size)) crc = remainders[(crc ^ byte) % 256] ^ (crc >> 8);
    return ~crc;
}
