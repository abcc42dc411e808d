// Any bytes inside a <seg> file, or after the first tags of IWSLT's talks. The first byte chooses which.
#include <array>

#include "tests/fuzz/reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 1) return 0;
    const std::string inside(data + 1, data + size);
    const std::array<std::string, 3> files{"<srcset>" + inside + "</srcset>", "<mteval>" + inside,
                                           "<url>a</url>\n<talkid>1</talkid>\n" + inside};
    const std::string path = saved("a.sgm", files[data[0] % 3]);
    read_checked({path});
    read_checked({path, path}, {.keep_empty = true});
    read_source_both_ways(path);
    return 0;
}
