// Compressed files and archives. Random bytes would hardly pass a checksum, so most inputs are packed first:
// zero bytes part them into a name, its contents, a name and so on. Four bytes choose the packing and the
// damage.
#include <array>
#include <sstream>

#include "tests/fuzz/reading.hpp"
#include "tests/packing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 5) return 0;
    const std::string bytes(data + 4, data + size);
    const std::string compression = std::array{"gzip", "xz", "bzip2", "zstd", ""}[data[0] % 5];
    Members members;
    std::istringstream parts(bytes);
    for (std::string name, text; std::getline(parts, name, '\0') && std::getline(parts, text, '\0');) {
        if (!name.empty()) members.emplace_back(name, text);
    }
    const int packing = data[0] / 5 % 4;
    std::string file = packing == 0   ? compressed(compression, bytes)
                       : packing == 1 ? packed("gnutar", compression, members)
                       : packing == 2 ? packed("zip", "", members)
                                      : bytes;
    if (file.empty()) return 0;
    const std::size_t place = (256 * data[2] + data[3]) % file.size();
    const int damage = data[1] % 4;
    if (damage == 1) file[place] = static_cast<char>(file[place] ^ data[1]);
    if (damage == 2) file.resize(place);
    if (damage == 3) file += bytes;
    const auto corpus = read_checked({saved("a", file)});

    // Compression changes nothing.
    const auto plain =
        packing == 0 && damage == 0 && corpus ? read_checked({saved("a", bytes)}) : std::nullopt;
    require(!plain || (corpus && corpus->pairs == plain->pairs));
    return 0;
}
