// Knows a compressed file by its first bytes, and decompresses it.
#include <archive.h>

#include <memory>

#include "data/reading/packed/packed.hpp"
#include "data/reading/packed/unpacker.hpp"

namespace heed::detail {
namespace {

int compression_of(std::string_view head) {
    if (head.starts_with("\x1F\x8B")) return ARCHIVE_FILTER_GZIP;
    if (head.starts_with("\3757zXZ")) return ARCHIVE_FILTER_XZ;
    // A line of text may start with "BZh", but is not followed by bzip2's mark of a block or of the end.
    if (head.starts_with("BZh") && (head.find("1AY&SY") == 4 || head.find("\x17rE8P") == 4))
        return ARCHIVE_FILTER_BZIP2;
    if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("P*M\x18")) return ARCHIVE_FILTER_ZSTD;
    return ARCHIVE_FILTER_NONE;
}

}  // namespace

bool is_compressed(std::string_view head) { return compression_of(head) != ARCHIVE_FILTER_NONE; }

Input decompressed(Input input) {
    const int filter = compression_of(input.peek());
    if (filter == ARCHIVE_FILTER_NONE) return input;
    if (filter == ARCHIVE_FILTER_GZIP) return gunzipped(std::move(input));
    const std::string name = input.name();
    const auto stream = std::make_shared<Unpacker>(std::move(input), filter);
    const bool empty = !stream->next_member();
    return {name, [stream, empty](char* piece) { return empty ? 0 : stream->read(piece); }};
}

}  // namespace heed::detail
