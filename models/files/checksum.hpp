// The checksum in a model file's or a checkpoint's metadata. docs/model-format.md defines it.
#pragma once

#include "models/model_file.hpp"

namespace heed::detail {

std::string checksum_of(const Strings& metadata, std::vector<NamedTensor> tensors);

// Both are true of a file that has no checksum. `tensors` are all of the file's, once read.
bool metadata_is_intact(const Strings& metadata);
bool is_intact(const SafetensorsReader& file, const std::vector<NamedTensor>& tensors);

// For a model, which its owner may have edited on purpose.
void warn_unless_intact(const SafetensorsReader& file, const std::string& name,
                        const std::vector<NamedTensor>& tensors);

}  // namespace heed::detail
