#include "data/reading/packed/unpacker.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "autograd/error.hpp"
#include "data/reading/messages.hpp"

namespace heed::detail {
namespace {

// libarchive spells a member's name in the thread's locale, and the default one has no letters beyond ASCII.
int read_header_in_utf8(archive* reader, archive_entry** entry) {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(utf8);
    const int status = archive_read_next_header(reader, entry);
    uselocale(before);
    return status;
}

}  // namespace

Unpacker::Unpacker(const std::string& path)
    : packed_(open_input(path)), archive_(archive_read_new(), archive_read_free) {
    if (packed_.peek().starts_with("PK\3\4")) {  // a zip's table of contents is at its end
        check(archive_read_support_format_zip_seekable(archive_.get()));
        check(archive_read_open_filename(archive_.get(), path.c_str(), piece_bytes));
    } else {
        check(archive_read_support_format_tar(archive_.get()));
        check(archive_read_set_options(archive_.get(), "read_concatenated_archives"));  // so all is checked
        open_stream();
    }
}

Unpacker::Unpacker(Input packed, int filter)
    : packed_(std::move(packed)), archive_(archive_read_new(), archive_read_free) {
    // Left to choose, libarchive would unpack layer within layer, out of sight of the limits.
    check(archive_read_append_filter(archive_.get(), filter));
    check(archive_read_support_format_raw(archive_.get()));
    check(archive_read_support_format_empty(archive_.get()));
    open_stream();
    if (archive_error_string(archive_.get()) != nullptr)
        check(ARCHIVE_FATAL);  // else it would pass for empty
}

void Unpacker::open_stream() {
    const auto feed = [](archive* /*reader*/, void* unpacker, const void** bytes) -> la_ssize_t {
        Unpacker& self = *static_cast<Unpacker*>(unpacker);
        try {
            const std::string_view piece = self.packed_.take();
            *bytes = piece.data();
            self.fed_ += std::ssize(piece);
            return std::ssize(piece);
        } catch (...) {
            self.failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    };
    check(archive_read_open(archive_.get(), this, nullptr, feed, nullptr));
}

void Unpacker::check(std::int64_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= ARCHIVE_OK) return;
    const char* reason = archive_error_string(archive_.get());
    throw Error(
        "{}: it is cut off, damaged or locked, and cannot be unpacked ({}); download or copy it again",
        packed_.name(), harmless(reason != nullptr ? reason : "no reason given"));
}

std::optional<Member> Unpacker::next_member() {
    archive_entry* entry = nullptr;
    const int status = read_header_in_utf8(archive_.get(), &entry);
    check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);  // a warning is about the name or the owner
    if (status == ARCHIVE_EOF) return std::nullopt;
    const char* path = archive_entry_pathname(entry);
    return Member{.path = harmless(path != nullptr ? path : "?"),
                  .bytes = archive_entry_size(entry),
                  .is_file = archive_entry_filetype(entry) == AE_IFREG};
}

std::size_t Unpacker::read(char* piece) {
    const la_ssize_t count = archive_read_data(archive_.get(), piece, piece_bytes);
    check(count);
    // libarchive takes anything unexpected after a bzip2 stream for the end of the file.
    if (count == 0 && archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW &&
        (archive_filter_bytes(archive_.get(), -1) < fed_ || !packed_.peek().empty())) {
        throw Error("{}: the compressed data is damaged; download or copy it again", packed_.name());
    }
    return count;
}

}  // namespace heed::detail
