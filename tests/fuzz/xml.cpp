// Any bytes inside a TMX file or one of WMT's XML test sets. The first byte chooses which, and the options.
#include <array>

#include "tests/fuzz/reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 1) return 0;
    static const std::array<std::vector<std::string>, 3> columns{{{}, {"2", "1"}, {"en-GB", "fr"}}};
    const std::string inside(data + 1, data + size);
    const std::array<std::string, 3> files{"<tmx>" + inside + "</tmx>", "<dataset>" + inside + "</dataset>",
                                           "<?xml " + inside};
    const std::string path = saved("a.xml", files[data[0] % 3]);
    read_checked({path}, {.columns = columns[data[0] / 3 % 3], .keep_empty = data[0] / 9 % 2 == 1});
    read_source_both_ways(path);
    return 0;
}
