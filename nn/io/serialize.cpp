#include "nn/serialize.hpp"

#include "nn/safetensors.hpp"

namespace heed {

void save(const Module& module, const std::filesystem::path& path,
          const std::map<std::string, std::string>& metadata) {
    write_safetensors(path, module.parameters(), metadata);
}

std::map<std::string, std::string> load(Module& module, const std::filesystem::path& path) {
    SafetensorsReader file(path);
    file.read_into(module.parameters());
    return file.metadata();
}

}  // namespace heed
