// The model file, as docs/model-format.md describes it. Most programs need only load_model and save_model,
// which models/translation_model.hpp declares.
#pragma once

#include <map>
#include <string>

#include "models/translation_model.hpp"
#include "nn/safetensors.hpp"

namespace heed {

constexpr Index model_format_version = 1;

namespace detail {

using Strings = std::map<std::string, std::string>;

// load_model, from a file that is open. Errors start with `name`.
TranslationModel read_model(SafetensorsReader& file, const std::string& name, Form form);

// A checkpoint has a model file's metadata too.
Strings model_metadata(const TranslationModel& model);
TranslationModel describe_model(const std::filesystem::path& path);  // all but the translator

// For any module's model file or checkpoint.
void write_weights(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                   Strings metadata, bool as_float16 = false);
void require_known_version(const Strings& metadata);
void require_finite(const std::vector<NamedTensor>& tensors);

}  // namespace detail
}  // namespace heed
