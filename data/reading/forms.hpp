// Tells what kind of file it is from its first bytes, and sends it to the right reader.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/corpus.hpp"
#include "data/reading/input.hpp"
#include "data/reading/text.hpp"

namespace heed::detail {

enum class FileForm { plain, json_array, xml, segments, talks };

// Throws for a format that Heed knows but does not read.
FileForm form_of(Input& input);
bool is_json(std::string_view text, const std::string& path);

// The file itself or, from an archive, the one or two files of its corpus.
std::vector<Input> open_files(const std::string& path, const ReadOptions& options,
                              std::vector<std::string>& notes);

// Every text that those files hold, and at least one: the source, then references, then translations.
std::vector<Text> read_texts(std::vector<Input> files, const ReadOptions& options,
                             std::vector<std::string>& notes);

// Those of one side. A lone text serves as any side.
std::vector<Text> texts_of_side(std::vector<Text> texts, Side side);

}  // namespace heed::detail
