// Any bytes, read as a table in every format or as two parallel files. Two bytes choose the options.
#include <array>

#include "tests/fuzz/reading.hpp"

using namespace heed;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 2) return 0;
    static const std::array<std::vector<std::string>, 3> columns{{{}, {"2", "1"}, {"en", "3"}}};
    const std::string bytes(data + 2, data + size);
    const ReadOptions options{
        .header = static_cast<Header>(data[0] % 3),
        .columns = columns[data[0] / 3 % 3],
        .format = data[1] < 6 ? static_cast<TableFormat>(data[1]) : TableFormat::automatic,
        .keep_empty = data[0] / 9 % 2 == 1};
    std::vector<std::string> names;
    if (data[1] % 8 == 7) {
        names = {saved("a.en", bytes.substr(0, bytes.size() / 2)),
                 saved("a.fr", bytes.substr(bytes.size() / 2))};
    } else {
        names = {saved(data[1] % 2 == 0 ? "a.txt" : "a.csv", bytes)};
    }
    read_checked(names, options);
    return 0;
}
