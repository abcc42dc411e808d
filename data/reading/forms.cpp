#include "data/reading/forms.hpp"

#include <algorithm>
#include <filesystem>

#include "autograd/error.hpp"
#include "data/reading/dialect.hpp"
#include "data/reading/markup/markup.hpp"
#include "data/reading/messages.hpp"
#include "data/reading/names.hpp"
#include "data/reading/packed/packed.hpp"
#include "data/reading/readers.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

void refuse_foreign(std::string_view head, const std::string& file) {
    if (head.starts_with("\xD0\xCF\x11\xE0")) refuse_workbook(file);
    if (head.starts_with("PAR1\x15") || extension_of(file) == ".parquet") {
        throw Error(
            "{} is a Parquet file; convert it in Python with "
            "`pandas.read_parquet(FILE).to_json(NEW_FILE, orient='records', lines=True)`",
            file);
    }
    if ((head.starts_with("msgid \"") || contains(head, "\nmsgid \"")) && contains(head, "\nmsgstr")) {
        throw Error(
            "{} is a gettext .po file; convert it with the Translate Toolkit: "
            "`po2tmx -l LANGUAGE FILE NEW.tmx`",
            file);
    }
    if (head.starts_with("7z\xBC\xAF") || head.starts_with("Rar!\x1A")) {
        throw Error("{} is a 7-Zip or RAR archive; unpack it first", file);
    }
}

// The name of the first element, in lower case, past any declarations and comments.
std::string first_element(std::string_view head) {
    while (head.starts_with("<?") || head.starts_with("<!")) {
        const std::size_t end = head.starts_with("<!--") ? head.find("-->") : 1;
        head.remove_prefix(std::min(head.find('<', end), head.size()));
    }
    return head.starts_with('<') ? to_lower(head.substr(1, head.find_first_of(" \t\r\n/>") - 1)) : "";
}

}  // namespace

// A sentence too may start with a tag or a bracket, so only the known beginnings count.
FileForm form_of(Input& input) {
    refuse_foreign(input.peek(), input.name());
    std::string start(input.peek());
    if (start.starts_with(byte_order_mark)) start.erase(0, byte_order_mark.size());
    const std::string_view head = trim(start);

    const std::string root = first_element(head);
    if (is_among(" srcset refset tstset mteval ", root)) return FileForm::segments;
    if (is_among(" doc seg ", root) && contains(head, "</seg>")) return FileForm::segments;
    if (is_among(" doc url ", root) && contains(head, "<talkid>")) return FileForm::talks;
    if (is_among(" tmx dataset xliff ", root) || head.starts_with("<?xml ")) return FileForm::xml;
    if (is_among(" tmx dataset ", xml_root(input.peek()))) return FileForm::xml;
    if (!head.starts_with('[')) return is_wrapped_array(start) ? FileForm::json_array : FileForm::plain;
    const std::string_view first_item = trim(head.substr(1));
    const bool of_objects = first_item.starts_with('{') && trim(first_item.substr(1)).starts_with('"');
    return of_objects || extension_of(input.name()) == ".json" ? FileForm::json_array : FileForm::plain;
}

bool is_json(std::string_view text, const std::string& path) {
    if (is_among(" .jsonl .ndjson .json ", extension_of(path))) return true;
    text = trim(text);
    if (text.starts_with('[')) text = trim(text.substr(1));
    const std::string_view first = trim(take_line(text));
    return first == "{" || (first.starts_with('{') && contains(first, "\":"));
}

std::vector<Input> open_files(const std::string& path, const ReadOptions& options,
                              std::vector<std::string>& notes) {
    Input input = open_input(path);
    if (path == "-" || !is_archive(input.peek())) return {std::move(input)};
    if (is_among(" .xlsx .xlsm .ods .docx ", extension_of(path))) refuse_workbook(path);
    if (!std::filesystem::is_regular_file(path)) {
        throw Error("{}: an archive cannot be read from a pipe; save it as a file first", path);
    }
    return corpus_in_archive(path, options, notes);
}

std::vector<Text> read_texts(std::vector<Input> files, const ReadOptions& options,
                             std::vector<std::string>& notes) {
    if (files.size() == 2) {
        std::vector<Text> both;
        for (const Side side : {Side::source, Side::reference}) {
            auto texts = read_texts({std::move(files[both.size()])}, {.revision = options.revision}, notes);
            const bool has_source = texts.size() > 1 && texts[0].side == Side::source;
            if (options.revision > 0 && has_source && texts[1].side == Side::reference)
                throw Error("{} is a whole corpus, not one side of one; give it alone", texts[0].name);
            both.push_back(std::move(texts_of_side(std::move(texts), side)[0]));
            both.back().side = side;
        }
        return both;
    }
    const FileForm form = form_of(files[0]);
    if (form == FileForm::xml) return read_xml(std::move(files[0]), options, notes);
    if (form == FileForm::segments) return read_segments(std::move(files[0]));
    std::vector<Text> one;
    one.push_back(read_plain(std::move(files[0])));
    if (form == FileForm::talks) one[0] = without_talk_tags(one[0], notes);
    std::string head;
    for (std::size_t i = 0; i < one[0].sentences.size() && head.size() < 16 * piece_bytes; ++i)
        head += one[0].sentences[i] + '\n';
    if (options.revision > 0) refuse_table(head, one[0].name);
    return one;
}

std::vector<Text> texts_of_side(std::vector<Text> texts, Side side) {
    if (texts.size() == 1) return texts;
    const std::string file = texts[0].name;
    std::erase_if(texts, [&](const Text& text) { return text.side != side; });
    if (!texts.empty()) return texts;
    throw Error("{}: it holds several texts, but no {}", file,
                side == Side::source      ? "source"
                : side == Side::reference ? "reference"
                                          : "system's translation");
}

}  // namespace heed::detail
