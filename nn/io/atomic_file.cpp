#include "nn/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "autograd/error.hpp"

namespace heed {

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), partial_(path_.string() + ".partial") {
    std::error_code ignored;
    if (const auto status = std::filesystem::status(path_, ignored);
        exists(status) && !is_regular_file(status)) {
        throw Error("{}: cannot write it: it exists and is not a file", path_.string());
    }
    ::unlink(partial_.c_str());
    descriptor_ = ::open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail(errno);
}

AtomicFile::~AtomicFile() {
    if (descriptor_ < 0) return;
    ::close(descriptor_);
    ::unlink(partial_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    constexpr std::size_t largest_write = 1 << 30;  // macOS refuses 2 GB at once
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), std::min(bytes.size(), largest_write));
        if (written < 0 && errno != EINTR) fail(errno);
        if (written > 0) bytes = bytes.subspan(written);
    }
}

// The order matters. The contents reach the disk before the name points at them, and the name is an entry
// in the folder, so the folder is synced last.
void AtomicFile::commit() {
    if (::fsync(descriptor_) != 0 || ::rename(partial_.c_str(), path_.c_str()) != 0) fail(errno);
    ::close(descriptor_);
    descriptor_ = -1;

    // Some file systems cannot sync a folder. The file is whole either way, so that is no error.
    const int folder = ::open((path_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    ::fsync(folder);
    ::close(folder);
}

void AtomicFile::fail(int error_number) const {
    throw Error("{}: cannot write it: {}", path_.string(), std::strerror(error_number));
}

void write_atomically(const std::filesystem::path& path, std::string_view contents) {
    AtomicFile file(path);
    file.write(contents);
    file.commit();
}

}  // namespace heed
