// Finds the one corpus among the files of a zip or tar archive.
#include <algorithm>
#include <filesystem>
#include <memory>

#include "autograd/error.hpp"
#include "data/reading/messages.hpp"
#include "data/reading/names.hpp"
#include "data/reading/packed/packed.hpp"
#include "data/reading/packed/unpacker.hpp"
#include "data/reading/text.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

constexpr int max_members = 1000;

// What travels with a corpus: its description, OPUS's ids and scores, and what systems and editors leave.
bool is_paperwork(const std::string& path, int revision) {
    const std::string name = to_lower(std::filesystem::path(path).filename().string());
    const std::string word = name.substr(0, name.find_first_of("._- ", 1)), extension = extension_of(name);
    for (const char* start : {"_about", "readme", "licence", "license", "copying", "citation"}) {
        if (revision == 0 ? name.starts_with(start) : word == start && !is_among(" .tsv .csv ", extension))
            return true;
    }
    for (const std::string part : std::filesystem::path(revision == 0 ? name : path).lexically_normal()) {
        if (part != ".." && (part.find_first_of(".~$") == 0 || part == "__MACOSX")) return true;
    }
    return name.ends_with('~') ||
           is_among(" .md .pdf .html .ids .scores .db .ini .lnk .url .identifier ", extension) ||
           name == "icon\r";
}

Names files_in(const std::string& path, int revision) {
    Unpacker archive(path);
    Names files;
    for (int count = 1; const std::optional<Member> member = archive.next_member(); ++count) {
        if (member->path == "[Content_Types].xml" || member->path == "mimetype") refuse_workbook(path);
        if (count > max_members) throw Error("{}: more than the limit of {} files", path, max_members);
        if (!member->is_file || is_paperwork(member->path, revision)) continue;
        check_size(path + "/" + member->path, 0, member->bytes);
        check_ratio(path, member->bytes, std::filesystem::file_size(path));
        files.push_back(member->path);
    }
    // Beside Books.en-fr.en, OPUS's Books.en-fr.xml says where each pair was found.
    const Names all = files;
    std::erase_if(files, [&](const std::string& file) {
        const auto is_side = [&](const std::string& other) {
            return !other.ends_with(".xml") && other.starts_with(file.substr(0, file.size() - 3));
        };
        return file.ends_with(".xml") && std::count_if(all.begin(), all.end(), is_side) == 2;
    });
    return files;
}

// Nothing if the two files are not the sides of one corpus, as train.tsv and test.tsv are not.
std::optional<Columns> sides_among(const Names& files, const Names& wanted, const std::string& path) {
    const Names sides = differences(without_compression(files[0]), without_compression(files[1]));
    if (!is_header(sides) && !may_name_languages(sides)) return std::nullopt;
    if (!wanted.empty()) return requested_columns(wanted, sides, path);
    const bool reversed = files[0].find(sides[1] + "-" + sides[0]) != std::string::npos;
    const std::optional<Columns> by_meaning =
        columns_by_meaning(reversed ? Names{sides[1], sides[0]} : sides);
    const auto [source, target] = by_meaning.value_or(Columns{});
    return reversed ? Columns{1 - source, 1 - target} : Columns{source, target};
}

Input open_member(const std::string& path, const std::string& file) {
    const auto archive = std::make_shared<Unpacker>(path);
    while (const std::optional<Member> member = archive->next_member()) {
        if (!member->is_file || member->path != file) continue;
        Input stored(path + "/" + file, [archive](char* piece) { return archive->read(piece); });
        // The sizes that the archive claims may be false, and a member may be compressed in its turn.
        const auto size = [bytes = std::filesystem::file_size(path)] { return bytes; };
        return guard_against_bombs(decompressed(guard_against_bombs(std::move(stored), size)), size);
    }
    throw Error("{} changed while it was being read", path);
}

}  // namespace

bool is_archive(std::string_view head) {
    constexpr std::size_t tar_mark_at = 257;
    return head.starts_with("PK\3\4") || (head.size() > tar_mark_at && head[tar_mark_at - 1] == '\0' &&
                                          head.substr(tar_mark_at).starts_with("ustar"));
}

std::vector<Input> corpus_in_archive(const std::string& path, const ReadOptions& options,
                                     std::vector<std::string>& notes) {
    Names files = files_in(path, options.revision);
    std::sort(files.begin(), files.end());
    if (files.empty()) throw Error("{}: the archive holds no corpus", path);
    if (files.size() == 1) return {open_member(path, files[0])};
    const std::optional<Columns> sides =
        files.size() == 2 ? sides_among(files, options.columns, path) : std::nullopt;
    if (!sides) {
        throw Error("{}: the archive holds more than one corpus; unpack it, and name the files to read: {}",
                    path, list_columns(files));
    }
    notes.push_back(sides_note(files[sides->source], files[sides->target]));
    return {open_member(path, files[sides->source]), open_member(path, files[sides->target])};
}

}  // namespace heed::detail
