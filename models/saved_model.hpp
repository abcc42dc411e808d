// The model that a run left in its folder, or any other model file:
//
//     SavedModel saved("runs/mine");
//     MyModel model(Scope(), std::stoi(saved["size"]));
//     saved.load_into(model);
#pragma once

#include "nn/serialize.hpp"

namespace heed {

inline constexpr const char* model_file_name = "model.safetensors";
inline constexpr const char* checkpoint_kind = "checkpoint";

// A ModelFile that has been brought up to date, if an earlier Heed wrote it.
class SavedModel : public ModelFile {
public:
    explicit SavedModel(const std::filesystem::path& path);  // a run folder, a model file or "builtin:en-fr"
    explicit SavedModel(SafetensorsReader file);             // this may also be a checkpoint

    // Also refuses numbers that are not finite. Leaves the model in evaluation mode.
    void load_into(Module& model);
};

namespace detail {
// Throws an Error that starts with `place`, and names the tensor.
void require_finite(const std::vector<NamedTensor>& tensors, const std::string& place);
}  // namespace detail

}  // namespace heed
