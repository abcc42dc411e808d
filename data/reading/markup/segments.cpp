// <seg> files only resemble XML: they hold bare & and <, which any XML parser must refuse.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>

#include "autograd/error.hpp"
#include "data/reading/markup/markup.hpp"
#include "data/reading/names.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// What "amp" or "#233" stands for, or 0.
char32_t character_named(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, char32_t>, 5> predefined{
        {{"amp", U'&'}, {"lt", U'<'}, {"gt", U'>'}, {"quot", U'"'}, {"apos", U'\''}}};
    for (const auto& [known, character] : predefined) {
        if (name == known) return character;
    }
    if (!name.starts_with('#')) return 0;
    const bool hex = name.starts_with("#x");
    std::uint32_t code = 0;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + (hex ? 2 : 1), end, code, hex ? 16 : 10).ptr != end) return 0;
    return code < 0xD800 || (code >= 0xE000 && code <= 0x10FFFF) ? code : 0;
}

// Any & that does not start one of XML's own entities is itself.
std::string unescaped(std::string_view text) {
    constexpr std::size_t longest_name = 10;
    if (text.starts_with("<![CDATA[") && text.ends_with("]]>"))
        return std::string(text.substr(9, text.size() - 12));
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t length = text[i] == '&' ? text.substr(i + 1, longest_name).find(';') : text.npos;
        if (const char32_t character =
                length == text.npos ? 0 : character_named(text.substr(i + 1, length))) {
            append_code_point(plain, character);
            i += length + 1;
        } else {
            plain += text[i];
        }
    }
    return plain;
}

// An attribute's value, in quotation marks or, as SGML allows, without.
std::string value_in(std::string_view tag, const std::string& attribute) {
    const std::size_t at = tag.find(' ' + attribute + '=');
    if (at == tag.npos) return "";
    tag.remove_prefix(at + attribute.size() + 2);
    const bool quoted = tag.starts_with('"') || tag.starts_with('\'');
    return std::string(quoted ? tag.substr(1, tag.find(tag[0], 1) - 1)
                              : tag.substr(0, tag.find_first_of(" /")));
}

// Where `opening`, such as "<seg", first stands in any letter case.
std::size_t find_tag(std::string_view text, std::string_view opening) {
    const auto same = [](unsigned char byte, char lower) { return std::tolower(byte) == lower; };
    return std::search(text.begin(), text.end(), opening.begin(), opening.end(), same) - text.begin();
}

class SegmentScanner {
public:
    SegmentScanner(std::string file, std::string_view text) : file_(std::move(file)), rest_(text) {}

    std::vector<Text> read() {
        std::string unclosed;
        for (pass(rest_.find('<')); !rest_.empty(); pass(rest_.find('<'))) {
            if (rest_.starts_with("<!--")) {
                pass(rest_.find("-->"));
                continue;
            }
            const std::string_view tag = rest_.substr(1, rest_.find_first_of("<>", 1) - 1);
            const std::string name =
                to_lower(tag.substr(0, std::min(tag.find_first_of(" \t\r\n"), longest_name)));
            check_sentence_size(file_, line_, tag.size());
            pass(tag.size() + 1);
            if (rest_.starts_with('>')) pass(1);
            if (name == "seg" || name == "seg/") {
                read_segment(tag);
            } else if (name == "doc") {
                document_ = value_in(tag, "docid").substr(0, 200);
                choose_text(set_ + value_in(tag, "sysid").substr(0, 100));
            } else if (is_among(" srcset refset tstset ", name)) {
                side_ = name == "srcset"   ? Side::source
                        : name == "refset" ? Side::reference
                                           : Side::translation;
                set_ = name + (value_in(tag, "refid") + value_in(tag, "sysid")).substr(0, 100);
                unclosed = name;
                current_ = nullptr;
            } else if (name == '/' + unclosed) {
                unclosed.clear();
            }
        }
        if (!unclosed.empty()) throw Error("{}: <{}> is never closed; is the file cut off?", file_, unclosed);
        return in_order();
    }

private:
    static constexpr std::size_t longest_name = 20;

    void pass(std::size_t bytes) {
        const std::string_view passed = rest_.substr(0, bytes);
        line_ += std::count(passed.begin(), passed.end(), '\n');
        rest_.remove_prefix(passed.size());
    }

    // NIST's files hold several references, as several sets or as documents with different sysids.
    void choose_text(const std::string& author) {
        if (texts_.size() >= max_versions)
            throw Error("{}: more than the limit of {} texts", file_, max_versions);
        current_ = &texts_.try_emplace(author, Text{.name = file_, .side = side_}).first->second;
    }

    void read_segment(std::string_view tag) {
        const bool empty = tag.ends_with('/');
        const std::size_t end = empty ? 0 : find_tag(rest_, "</seg>");
        const std::string_view sentence = rest_.substr(0, end);
        if ((!empty && end == rest_.size()) || find_tag(sentence, "<seg ") < sentence.size()) {
            throw Error("{}, line {}: this <seg> is never closed", file_, line_);
        }
        if (current_ == nullptr) choose_text(set_);
        check_size(file_, ++segments_, 0);
        current_->add(unescaped(trim(sentence)), line_);
        if (const std::string id = value_in(tag, "id"); !id.empty())
            current_->ids.push_back(document_ + ' ' + id);
        pass(end);
    }

    std::vector<Text> in_order() {
        std::vector<Text> texts;
        for (const Side side : {Side::source, Side::reference, Side::translation}) {
            for (auto& [author, text] : texts_) {
                if (text.ids.size() != text.lines.size()) text.ids.clear();
                if (text.side == side && !text.lines.empty()) texts.push_back(std::move(text));
            }
        }
        if (texts.empty()) throw Error("{}: it holds no <seg>", file_);
        return texts;
    }

    std::string file_, set_, document_;
    std::string_view rest_;
    std::int64_t line_ = 1, segments_ = 0;
    Side side_ = Side::source;
    std::map<std::string, Text> texts_;  // by set and author
    Text* current_ = nullptr;
};

}  // namespace

std::vector<Text> read_segments(Input input) {
    const std::string file = input.name(), text = read_whole(std::move(input));
    return SegmentScanner(file, text).read();
}

Text without_talk_tags(const Text& lines, std::vector<std::string>& notes) {
    constexpr std::string_view tags =
        " doc /doc url keywords speaker talkid title description reviewer translator ";
    Text speech{.name = lines.name};
    for (std::int64_t number = 1; number <= lines.count(); ++number) {
        const std::string_view line = trim(lines.sentences[number - 1]);
        if (line.starts_with('<') &&
            is_among(tags, std::string(line.substr(1, line.find_first_of(" >") - 1))))
            continue;
        speech.add(line, number);
    }
    notes.push_back(
        fmt::format("lines of tags about the talks were skipped: {}", lines.count() - speech.count()));
    return speech;
}

}  // namespace heed::detail
