#include "data/reading/text.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <set>

#include "data/corpus.hpp"
#include "data/lines.hpp"
#include "data/unicode.hpp"

namespace heed::detail {

void Text::add(std::string_view sentence, std::int64_t line) {
    check_sentence_size(name, line, sentence.size());
    check_size(name, ++count, contents.size() + sentence.size());
    for (const char byte : trim(sentence)) {
        const bool blank = byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
        if (!blank || !contents.ends_with(' ')) contents += blank ? ' ' : byte;
    }
    contents += '\n';
    lines.push_back(line);
}

void Text::follow(std::vector<std::string>& order) {
    if (order.empty()) order = ids;
    if (ids.empty() || ids == order) return;
    std::multimap<std::string, std::string_view> by_id;
    std::string_view rest = contents;
    for (const std::string& id : ids) by_id.emplace(id, take_line(rest));
    if (std::multiset(ids.begin(), ids.end()) != std::multiset(order.begin(), order.end()))
        throw Error("{}: its documents or segment ids differ from the other text's; is it the same test set?",
                    name);
    std::string ordered;
    for (const std::string& id : order) ordered.append(by_id.extract(by_id.lower_bound(id)).mapped()) += '\n';
    contents = std::move(ordered);
}

Text read_plain(Input input) {
    LineReader reader(std::move(input));
    Text text{.name = reader.name()};
    while (const std::optional<std::string> line = reader.next()) {
        check_size(text.name, ++text.count, text.contents.size() + line->size());
        text.contents.append(*line) += '\n';
    }
    return text;
}

std::string read_whole(Input input) {
    refuse_utf16(input.name(), input.peek());
    std::string text = input.take_all();
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    const std::size_t fault = std::min(text.find('\0'), find_invalid_utf8(text));
    if (fault != std::string::npos) {
        const std::string_view before = std::string_view(text).substr(0, fault + 1);
        check_utf8(input.name(), 1 + std::count(before.begin(), before.end(), '\n'),
                   before.substr(before.rfind('\n') + 1));
    }
    return text;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

void Consumed::up_to(std::string_view rest) {
    constexpr std::uintptr_t piece = 1 << 24;  // whole pages on any system
    const char* const begin = kept_ + (piece - reinterpret_cast<std::uintptr_t>(kept_) % piece) % piece;
    if (rest.data() - begin < static_cast<std::ptrdiff_t>(piece)) return;
    madvise(const_cast<char*>(begin), piece, MADV_DONTNEED);
    kept_ = begin + piece;
}

void check_size(const std::string& file, std::size_t lines, std::size_t bytes) {
    if (lines <= max_corpus_lines && bytes <= max_corpus_bytes) return;
    throw Error("{}: more than the limit of {} lines or {} bytes; take a part of it with `head`", file,
                max_corpus_lines, max_corpus_bytes);
}

void check_sentence_size(const std::string& file, std::int64_t line, std::size_t bytes) {
    if (bytes <= max_line_bytes) return;
    throw Error("{}, line {}: a sentence is longer than the limit of {} bytes", file, line, max_line_bytes);
}

void refuse_utf16(const std::string& file, std::string_view head) {
    if (!head.starts_with("\xFF\xFE") && !head.starts_with("\xFE\xFF")) return;
    throw Error(
        "{}, line 1: the text is UTF-16, not UTF-8; convert it with "
        "`iconv -f UTF-16 -t UTF-8 FILE > NEW_FILE`",
        file);
}

void check_utf8(const std::string& file, std::int64_t line, std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
        throw BadLine(
            "{}, line {}: a zero byte, so this is not UTF-8 text; if it is UTF-16, convert it with "
            "`iconv -f UTF-16LE -t UTF-8 FILE > NEW_FILE`",
            file, line);
    }
    if (const std::size_t at = find_invalid_utf8(text); at != std::string_view::npos) {
        throw BadLine(
            "{}, line {}: byte {} (0x{:02X}) is not UTF-8; if the text is Latin-1 or Windows-1252, "
            "convert it with `iconv -f WINDOWS-1252 -t UTF-8 FILE > NEW_FILE`",
            file, line, at + 1, static_cast<unsigned char>(text[at]));
    }
}

}  // namespace heed::detail
