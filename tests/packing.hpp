// Makes compressed files and archives in memory.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

using Members = std::vector<std::pair<std::string, std::string>>;  // a path and its contents

// `format` is "zip", "gnutar" or "raw". `compression` is "gzip", "xz", "bzip2", "zstd" or empty.
inline std::string packed(const std::string& format, const std::string& compression, const Members& members) {
    std::string bytes;
    archive* writer = archive_write_new();
    int status = archive_write_set_format_by_name(writer, format.c_str());
    if (!compression.empty()) {
        status |= archive_write_add_filter_by_name(writer, compression.c_str());
        status |= archive_write_set_filter_option(writer, nullptr, "compression-level", "1");
    }
    archive_write_set_bytes_in_last_block(writer, 1);  // no padding
    const auto append = [](archive*, void* to, const void* data, std::size_t size) -> la_ssize_t {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    status |= archive_write_open(writer, &bytes, nullptr, append, nullptr);
    for (const auto& [path, contents] : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, path.c_str());
        archive_entry_set_filetype(entry, path.ends_with('/') ? AE_IFDIR : AE_IFREG);
        archive_entry_set_size(entry, std::ssize(contents));
        archive_write_header(writer, entry);
        archive_write_data(writer, contents.data(), contents.size());
        archive_entry_free(entry);
    }
    status |= archive_write_free(writer);
    if (status != ARCHIVE_OK) throw std::runtime_error("cannot write " + format + " " + compression);
    return bytes;
}

inline std::string compressed(const std::string& compression, const std::string& text) {
    return packed("raw", compression, {{"data", text}});
}
