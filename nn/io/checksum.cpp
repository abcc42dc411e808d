#include "nn/io/checksum.hpp"

#include <zlib.h>

#include <algorithm>

namespace heed::detail {
namespace {

constexpr const char* checksum_key = "checksum";

struct Crc {
    void add(const void* bytes, std::size_t size) {
        value = crc32_z(value, static_cast<const Bytef*>(bytes), size);
    }
    void add(const std::string& text) { add(text.c_str(), text.size() + 1); }  // with its zero byte
    void add(const std::string& name, const Tensor& tensor) {
        add(name);
        add(tensor.bytes().data(), tensor.bytes().size());
    }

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

bool has_checksum(const Strings& metadata) {
    return metadata.contains(checksum_key) && metadata.contains("format_version");
}

std::string checksum_of(const Strings& metadata, std::vector<NamedTensor> tensors) {
    std::sort(tensors.begin(), tensors.end(),
              [](const NamedTensor& a, const NamedTensor& b) { return a.name < b.name; });
    Crc crc;
    for (const auto& [name, tensor] : tensors) crc.add(name, tensor);
    return fmt::format("{}{:08x}", metadata_checksum(metadata), crc.value);
}

bool metadata_is_intact(const Strings& metadata) {
    return !has_checksum(metadata) || metadata.at(checksum_key).starts_with(metadata_checksum(metadata));
}

bool is_intact(SafetensorsReader& file, const std::map<std::string, Tensor>& already_read) {
    if (!has_checksum(file.metadata())) return true;
    Crc crc;
    for (const auto& [name, entry] : file.entries())
        crc.add(name, already_read.contains(name) ? already_read.at(name) : file.read(name));
    return file.metadata().at(checksum_key) ==
           fmt::format("{}{:08x}", metadata_checksum(file.metadata()), crc.value);
}

void require_intact(SafetensorsReader& file, const std::map<std::string, Tensor>& already_read) {
    if (is_intact(file, already_read)) return;
    throw Error(
        "{} does not match its checksum, so it is damaged. If you edited it on purpose, declare that by "
        "removing the key \"checksum\" from its metadata",
        file.name());
}

}  // namespace heed::detail
