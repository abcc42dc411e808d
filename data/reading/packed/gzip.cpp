// gzip goes through zlib: libarchive ignores its checksum, and both it and gzread ignore what follows a
// member.
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "autograd/error.hpp"
#include "data/reading/packed/packed.hpp"

namespace heed::detail {
namespace {

// A gzip file is one or more members, as `cat a.gz b.gz` makes, with nothing else but zeros.
class Gunzip {
public:
    explicit Gunzip(Input packed) : packed_(std::move(packed)) {
        constexpr int gzip_header = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
    }
    Gunzip(const Gunzip&) = delete;
    Gunzip& operator=(const Gunzip&) = delete;
    ~Gunzip() { inflateEnd(&stream_); }

    std::size_t read(char* piece) {
        stream_.next_out = reinterpret_cast<Bytef*>(piece);
        stream_.avail_out = piece_bytes;
        while (stream_.avail_out > 0) {
            if (rest_.empty()) rest_ = packed_.take();
            if (rest_.empty() && !in_member_) break;
            if (in_member_ || rest_[0] != '\0') {
                inflate_some();
            } else {
                rest_.remove_prefix(std::min(rest_.find_first_not_of('\0'), rest_.size()));
            }
        }
        return piece_bytes - stream_.avail_out;
    }

private:
    void inflate_some() {
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest_.data()));
        stream_.avail_in = static_cast<uInt>(rest_.size());
        const bool foreign = !in_member_ && rest_[0] != '\x1F';
        const int status = foreign ? Z_DATA_ERROR : inflate(&stream_, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw Error("{}: the gzip data is {}; download or copy it again", packed_.name(),
                        status == Z_BUF_ERROR ? "cut off" : "damaged");
        }
        rest_.remove_prefix(rest_.size() - stream_.avail_in);
        in_member_ = status == Z_OK;
        if (!in_member_) inflateReset(&stream_);
    }

    Input packed_;
    std::string_view rest_;  // of the last piece taken
    z_stream stream_{};
    bool in_member_ = false;
};

}  // namespace

Input gunzipped(Input input) {
    const std::string name = input.name();
    return {name,
            [gzip = std::make_shared<Gunzip>(std::move(input))](char* piece) { return gzip->read(piece); }};
}

}  // namespace heed::detail
