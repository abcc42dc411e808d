#include "models/files/checksum.hpp"

#include <zlib.h>

#include <algorithm>

#include "autograd/runtime/warning.hpp"

namespace heed::detail {
namespace {

constexpr const char* checksum_key = "checksum";

struct Crc {
    void add(const void* bytes, std::size_t size) {
        value = crc32_z(value, static_cast<const Bytef*>(bytes), size);
    }
    void add(const std::string& text) { add(text.c_str(), text.size() + 1); }  // with its zero byte

    uLong value = 0;
};

std::string metadata_checksum(const Strings& metadata) {
    Crc crc;
    for (const auto& [key, value] : metadata) {
        if (key == checksum_key) continue;
        crc.add(key);
        crc.add(value);
    }
    return fmt::format("{:08x}-", crc.value);
}

}  // namespace

std::string checksum_of(const Strings& metadata, std::vector<NamedTensor> tensors) {
    std::sort(tensors.begin(), tensors.end(),
              [](const NamedTensor& a, const NamedTensor& b) { return a.name < b.name; });
    Crc crc;
    for (const auto& [name, tensor] : tensors) {
        crc.add(name);
        crc.add(tensor.bytes().data(), tensor.bytes().size());
    }
    return fmt::format("{}{:08x}", metadata_checksum(metadata), crc.value);
}

bool metadata_is_intact(const Strings& metadata) {
    return !metadata.contains(checksum_key) ||
           metadata.at(checksum_key).starts_with(metadata_checksum(metadata));
}

bool is_intact(const SafetensorsReader& file, const std::vector<NamedTensor>& tensors) {
    if (!file.metadata().contains(checksum_key)) return true;
    for (const auto& [name, tensor] : tensors) {
        if (tensor.dtype() != file.entries().at(name).dtype)
            return true;  // converted, so there is no telling
    }
    return file.metadata().at(checksum_key) == checksum_of(file.metadata(), tensors);
}

void warn_unless_intact(const SafetensorsReader& file, const std::string& name,
                        const std::vector<NamedTensor>& tensors) {
    if (is_intact(file, tensors)) return;
    warn_once(name +
              " does not match its checksum, so it is damaged or was edited. After an edit of your own, "
              "remove \"checksum\" from its metadata");
}

}  // namespace heed::detail
