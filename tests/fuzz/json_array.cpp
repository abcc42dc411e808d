// Any bytes after the [ of a JSON array. The first byte chooses the options.
#include <array>

#include "tests/fuzz/reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 1) return 0;
    static const std::array<std::vector<std::string>, 3> columns{{{}, {"2", "1"}, {"en", "3"}}};
    read_checked({saved("a.json", "[" + std::string(data + 1, data + size))},
                 {.columns = columns[data[0] % 3], .keep_empty = data[0] / 3 % 2 == 1});
    return 0;
}
