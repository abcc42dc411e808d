#include "data/sentences.hpp"

#include "data/reading/dialect.hpp"
#include "data/reading/forms.hpp"

namespace heed {

std::vector<std::vector<std::string>> read_sentences(const std::string& path, Side side,
                                                     std::vector<std::string>& notes,
                                                     std::vector<std::string>* order) {
    std::vector<detail::Text> texts = detail::read_texts(detail::open_files(path, {}, notes), {}, notes);
    std::vector<std::vector<std::string>> all;
    std::vector<std::string> own_order;
    for (detail::Text& text : detail::texts_of_side(std::move(texts), side)) {
        text.follow(order != nullptr ? *order : own_order);
        all.emplace_back(text.sentences.begin(), text.sentences.end());
    }
    return all;
}

SourceReader::SourceReader(const std::string& path, bool refuse_table) {
    std::vector<detail::Input> files = detail::open_files(path, {}, notes_);
    const detail::FileForm form = detail::form_of(files[0]);
    if (form == detail::FileForm::plain || form == detail::FileForm::json_array) {
        if (refuse_table) detail::refuse_table(std::string(files[0].peek()) + '\n', files[0].name());
        reader_ = std::make_unique<LineReader>(std::move(files[0]));
        return;
    }
    std::vector<detail::Text> texts = detail::read_texts(std::move(files), {}, notes_);
    detail::Text text = std::move(detail::texts_of_side(std::move(texts), Side::source)[0]);
    lines_ = std::move(text.lines);
    std::string joined;
    for (const std::string& sentence : text.sentences) joined += sentence + '\n';
    auto read = [contents = std::move(joined), at = std::size_t{0}](char* piece) mutable {
        const std::size_t count = contents.copy(piece, detail::piece_bytes, at);
        at += count;
        return count;
    };
    reader_ = std::make_unique<LineReader>(detail::Input(text.name, std::move(read)));
}

std::int64_t SourceReader::line_number() const {
    return lines_.empty() || count() == 0 ? count() : lines_[count() - 1];
}

}  // namespace heed
