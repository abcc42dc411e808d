// Compressed files and archives. Everything is unpacked in memory, a piece at a time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/corpus.hpp"
#include "data/reading/input.hpp"

namespace heed::detail {

// These go by a file's first bytes, whatever its name.
bool is_compressed(std::string_view head);  // gzip, xz, bzip2 or zstd
bool is_archive(std::string_view head);     // zip or tar

Input decompressed(Input input);  // which is `input` itself unless it is compressed
Input gunzipped(Input input);

// The one corpus in an archive: a single file, or the source's and the target's.
std::vector<Input> corpus_in_archive(const std::string& path, const ReadOptions& options,
                                     std::vector<std::string>& notes);

}  // namespace heed::detail
