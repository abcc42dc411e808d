#include "nn/serialize.hpp"

#include <algorithm>

#include "nn/io/checksum.hpp"

namespace heed {
namespace detail {

constexpr const char* setting_prefix = "setting.";

Strings with_settings(Strings metadata, const Module& module) {
    for (const auto& [name, value] : module.settings()) metadata[setting_prefix + name] = value;
    return metadata;
}

void require_same_settings(const SafetensorsReader& file, const Module& module) {
    for (const auto& [name, value] : module.settings()) {
        const auto stored = file.metadata().find(setting_prefix + name);
        if (stored == file.metadata().end() || stored->second == value) continue;
        throw Error(
            "{} was saved from a model whose {} is {:.40}, but this model's is {}; build it as it was "
            "trained",
            file.name(), name, stored->second, value);
    }
}

void load_parameters(SafetensorsReader& file, Module& module) {
    require_intact(file);
    require_same_settings(file, module);
    // Other programs store a tied weight under its second name, or under both.
    std::vector<NamedTensor> wanted = module.parameters();
    for (const NamedTensor& tied : module.tied_parameters()) {
        const auto own = std::find_if(wanted.begin(), wanted.end(), [&](const NamedTensor& named) {
            return named.tensor.node() == tied.tensor.node();
        });
        if (own == wanted.end() || !file.entries().contains(tied.name)) continue;
        if (!file.entries().contains(own->name)) {
            own->name = tied.name;
        } else if (file.read(own->name).to_vector() == file.read(tied.name).to_vector()) {
            wanted.push_back(tied);
        }
    }
    file.read_into(wanted);
}

}  // namespace detail

void save(const Module& module, const std::filesystem::path& path,
          const std::map<std::string, std::string>& metadata) {
    detail::Strings all = detail::with_settings(metadata, module);
    // Metadata that load() returned may hold the checksum of other weights.
    if (detail::has_checksum(all)) all["checksum"] = detail::checksum_of(all, module.parameters());
    write_safetensors(path, module.parameters(), all);
}

std::map<std::string, std::string> load(Module& module, const std::filesystem::path& path) {
    SafetensorsReader file(path);
    detail::load_parameters(file, module);
    detail::Strings metadata = file.metadata();
    for (const auto& [name, value] : module.settings()) metadata.erase(detail::setting_prefix + name);
    return metadata;
}

}  // namespace heed
