// What must be mended when a file of an earlier Heed is loaded. No model and no layer knows of any of this.
// A setting that an older file merely lacks needs no code here, because it takes its default.
#pragma once

#include <functional>

#include "nn/module.hpp"
#include "nn/safetensors.hpp"

namespace heed::detail {

// For a file that records no model_kind. The result is empty if Heed did not write the file.
std::string infer_kind(const Metadata& metadata);

// The first Transformers stored their layers and heads as options. Moves those into the two settings.
void upgrade_transformer_sizes(Metadata& options, Index& layers, Index& heads);

// In a run of revision 0, freezing or unfreezing a layer skipped the weight that was tied to it. Switches the
// tied weights back, one by one, until `as_recorded` says that the frozen ones are those of the checkpoint.
void freeze_as_in_revision_0(const Module& model, const std::function<bool()>& as_recorded);

}  // namespace heed::detail
