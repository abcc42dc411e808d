#include "data/reading/markup/xml.hpp"

#include <expat.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <functional>
#include <new>
#include <utility>

#include "autograd/error.hpp"
#include "data/reading/markup/markup.hpp"
#include "data/reading/messages.hpp"
#include "data/reading/names.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// The root element tells the format.
std::unique_ptr<XmlFormat> format_for(std::string_view root, const std::string& file,
                                      const ReadOptions& options) {
    if (root == "tmx") return tmx_format(file, options);
    if (root == "dataset" && options.revision > 0 && options.columns == Names{"2", "1"})
        throw Error("--columns 2,1 does not apply to {}; name the languages, as in fr,en", file);
    if (root == "dataset") return wmt_format(file);
    if (root == "xliff") {
        throw Error(
            "{} is an XLIFF file; export it as TMX, or convert it with the Translate Toolkit: "
            "`xliff2po FILE NEW.po`, then `po2tmx -l LANGUAGE NEW.po NEW.tmx`",
            file);
    }
    throw Error(
        "{}: XML that starts with {} is neither TMX nor a test set; from OPUS, download the Moses or TMX "
        "format",
        file, excerpt(root));
}

// Whether a formatting code stands for a line break or a tab, in the words of TMX, HTML or RTF.
bool parts_words(std::string_view code) {
    constexpr std::string_view breaks = R"( lb pb cb br tab \tab \line \par \n \t )";
    std::string words;
    for (const unsigned char c : code) words += c == '\\' ? " \\" : std::string(1, std::isalpha(c) ? c : ' ');
    const auto is_break = [&](const std::string& word) { return is_among(breaks, to_lower(word)); };
    return code.find_first_of("\t\n") != code.npos || std::ranges::any_of(split_at_spaces(words), is_break);
}

class XmlReader {
public:
    XmlReader(Input input, ReadOptions options, std::vector<std::string>& notes)
        : input_(std::move(input)),
          options_(std::move(options)),
          notes_(notes),
          parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
        if (!parser_) throw std::bad_alloc();
        XML_Parser parser = parser_.get();
        XML_SetUserData(parser, this);
        XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** attributes) {
            handle(self, [&](XmlReader& reader) { reader.open({name, attributes, reader.line()}); });
        });
        XML_SetEndElementHandler(parser, [](void* self, const char* name) {
            handle(self, [&](XmlReader& reader) { reader.close(name); });
        });
        XML_SetCharacterDataHandler(parser, [](void* self, const char* text, int length) {
            handle(self, [&](XmlReader& reader) { reader.add_text(std::string_view(text, length)); });
        });
        // A DTD's entities can swell a small file without end, or bring in another file. expat opens no
        // outside DTD unless it is given a way to.
        XML_SetStartDoctypeDeclHandler(parser, [](void* self, const char*, const char*, const char*,
                                                  int declares) {
            handle(self, [&](XmlReader& reader) {
                if (declares != 0)
                    reader.fail("the DOCTYPE has declarations, such as entities, which are never expanded");
            });
        });
        XML_SetSkippedEntityHandler(parser, [](void* self, const char* name, int /*is_parameter*/) {
            handle(self, [&](XmlReader& reader) {
                reader.fail("the entity " + excerpt(name) + " is not one of XML's own");
            });
        });
        const auto refuse_encoding = [](void* self, const char* name, XML_Encoding*) -> int {
            handle(self, [&](XmlReader& reader) {
                reader.fail(
                    fmt::format("the encoding {0:.40} is not read; convert the file with "
                                "`iconv -f {0:.40} -t UTF-8 FILE | sed '1s/{0:.40}/UTF-8/' > NEW_FILE`",
                                name));
            });
            return XML_STATUS_ERROR;
        };
        XML_SetUnknownEncodingHandler(parser, refuse_encoding, this);
        XML_SetDefaultHandler(parser, [](void* self, const char*, int) { handle(self, [](XmlReader&) {}); });
    }

    std::vector<Text> read() {
        std::size_t total = 0;
        for (bool last = false; !last;) {
            const std::string_view piece = input_.take();
            last = piece.empty();
            check_size(input_.name(), 0, total += piece.size());
            // expat reads an unfinished tag again with each piece, which would take quadratic time.
            if (undigested_ > max_tag_bytes)
                fail(fmt::format("a tag is longer than the limit of {} bytes", max_tag_bytes));
            undigested_ += piece.size();
            const XML_Status status =
                XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), last);
            if (failure_) std::rethrow_exception(failure_);
            if (status == XML_STATUS_OK) continue;
            fail(fmt::format("faulty XML: {}; {}", XML_ErrorString(XML_GetErrorCode(parser_.get())),
                             last ? "is the file cut off?"
                                  : "look for a bare & or <, or text that is not in the declared encoding"));
        }
        return format_->finish(notes_);
    }

private:
    // An exception must not fly through C, so it waits until XML_Parse returns.
    static void handle(void* self, const std::function<void(XmlReader&)>& event) {
        XmlReader& reader = *static_cast<XmlReader*>(self);
        reader.undigested_ = 0;
        try {
            if (!reader.failure_) event(reader);
        } catch (...) {
            reader.failure_ = std::current_exception();
            XML_StopParser(reader.parser_.get(), XML_FALSE);
        }
    }

    std::int64_t line() const { return static_cast<std::int64_t>(XML_GetCurrentLineNumber(parser_.get())); }

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error("{}, line {}: {}", input_.name(), line(), cause);
    }

    void open(const Element& element) {
        if (++depth_ > max_xml_depth)
            fail(fmt::format("nested deeper than the limit of {} levels", max_xml_depth));
        if (!format_) format_ = format_for(element.name, input_.name(), options_);
        if (segment_depth_ == 0) {
            format_->open(element);
            if (element.name == "seg") segment_depth_ = depth_;
            segment_line_ = element.line;
        } else if (code_depth_ == 0 && is_among(" bpt ept it ph ut x ", std::string(element.name))) {
            // TMX keeps a document's formatting in these, and it is no part of the sentence.
            code_depth_ = depth_;
            code_ = element["type"] + ' ' + element["ctype"] + ' ';
        }
    }

    void add_text(std::string_view text) {
        if (code_depth_ != 0) code_ += text;
        if (segment_depth_ == 0 || code_depth_ != 0) return;
        check_sentence_size(input_.name(), segment_line_, sentence_.size() + text.size());
        sentence_ += text;
    }

    void close(std::string_view name) {
        if (depth_ == code_depth_ && options_.revision > 0 && parts_words(code_)) sentence_ += ' ';
        if (depth_ == code_depth_) code_depth_ = 0;
        if (depth_ == segment_depth_) {
            format_->segment(std::exchange(sentence_, ""), segment_line_);
            segment_depth_ = 0;
        } else if (segment_depth_ == 0) {
            format_->close(name);
        }
        --depth_;
    }

    Input input_;
    ReadOptions options_;
    std::vector<std::string>& notes_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
    std::unique_ptr<XmlFormat> format_;
    std::exception_ptr failure_;
    std::size_t undigested_ = 0;  // bytes given to expat since its last event
    int depth_ = 0;
    int segment_depth_ = 0, code_depth_ = 0;  // of the open <seg> and of a code in it, or 0
    std::string sentence_, code_;
    std::int64_t segment_line_ = 0;
};

}  // namespace

std::string Element::operator[](std::string_view attribute) const {
    for (const char** at = attributes; *at != nullptr; at += 2) {
        if (at[0] == attribute) return at[1];
    }
    return "";
}

std::string xml_root(std::string_view head) {
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                         XML_ParserFree);
    std::string root;
    XML_SetUserData(parser.get(), &root);
    XML_SetStartElementHandler(parser.get(), [](void* found, const char* name, const char**) {
        if (auto& first = *static_cast<std::string*>(found); first.empty()) first = name;
    });
    XML_Parse(parser.get(), head.data(), static_cast<int>(head.size()), /*isFinal=*/0);
    return root;
}

std::vector<Text> read_xml(Input input, const ReadOptions& options, std::vector<std::string>& notes) {
    return XmlReader(std::move(input), options, notes).read();
}

}  // namespace heed::detail
