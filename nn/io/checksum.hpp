// The checksum in a model file's or a checkpoint's metadata. docs/model-format.md defines it.
#pragma once

#include "nn/safetensors.hpp"

namespace heed::detail {

using Strings = std::map<std::string, std::string>;

bool has_checksum(const Strings& metadata);  // Heed's own, and not another program's key of that name
std::string checksum_of(const Strings& metadata, std::vector<NamedTensor> tensors);

// These accept a file that has no checksum. They read whichever tensors are not in `already_read`.
bool metadata_is_intact(const Strings& metadata);
bool is_intact(SafetensorsReader& file, const std::map<std::string, Tensor>& already_read = {});
void require_intact(SafetensorsReader& file, const std::map<std::string, Tensor>& already_read = {});

}  // namespace heed::detail
