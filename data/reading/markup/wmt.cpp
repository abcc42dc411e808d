// WMT's test sets since 2021: each <doc> holds a <src>, and any number of <ref> and <hyp>, whose <seg>s
// match by id.
#include <algorithm>
#include <map>
#include <optional>

#include "autograd/error.hpp"
#include "data/reading/markup/markup.hpp"
#include "data/reading/markup/xml.hpp"
#include "data/reading/messages.hpp"

namespace heed::detail {
namespace {

class WmtTestSet : public XmlFormat {
public:
    explicit WmtTestSet(std::string file) : file_(std::move(file)) {}

    void open(const Element& element) override {
        if (element.name == "doc") {
            in_test_suite_ = !element["testsuite"].empty();
            document_ = element["id"].substr(0, 200);
            rows_by_id_.clear();
        }
        if (element.name == "src") author_ = {Side::source, ""};
        if (element.name == "ref") author_ = {Side::reference, element["translator"]};
        if (element.name == "hyp") author_ = {Side::translation, element["system"]};
        if (element.name == "seg") id_ = element["id"];
        if (element.name != "src" && element.name != "ref") return;
        const std::string& language = languages_.emplace(element.name, element["lang"]).first->second;
        if (language != element["lang"]) {
            throw Error("{}, line {}: {} after {}, but a test set must have one pair of languages", file_,
                        element.line, excerpt(element["lang"]), excerpt(language));
        }
    }

    void segment(std::string sentence, std::int64_t line) override {
        if (!author_) return;  // such as <supplemental>
        const auto [row, is_new] = rows_by_id_.emplace(id_, rows_.size());
        if (is_new)
            rows_.push_back({.id = document_ + ' ' + id_, .line = line, .in_test_suite = in_test_suite_});
        check_size(file_, rows_.size() * sentences_.size(), 0);
        if (author_->first == Side::reference && !sentence.empty()) rows_[row->second].has_reference = true;
        if (!sentences_[*author_].emplace(row->second, std::move(sentence)).second) {
            throw Error("{}, line {}: a second <seg> with the id {}", file_, line, excerpt(id_));
        }
        if (sentences_.size() > max_versions)
            throw Error("{}: more than the limit of {} texts", file_, max_versions);
    }

    void close(std::string_view name) override {
        if (name == "src" || name == "ref" || name == "hyp") author_.reset();
    }

    // A file with references gives the sentences that sacreBLEU scores. One without gives them all.
    std::vector<Text> finish(std::vector<std::string>& notes) override {
        if (rows_.empty()) throw Error("{}: it holds no <seg> in a <src>, <ref> or <hyp>", file_);
        const auto is_scored = [](const Row& row) { return row.has_reference && !row.in_test_suite; };
        const auto scored = std::count_if(rows_.begin(), rows_.end(), is_scored);

        std::vector<Text> texts;
        for (const auto& [author, sentences] : sentences_) {
            const std::string& language = languages_[author.first == Side::source ? "src" : "ref"];
            texts.push_back({.name = file_, .side = author.first, .language = language});
            for (std::size_t i = 0; i < rows_.size(); ++i) {
                if (scored > 0 && !is_scored(rows_[i])) continue;
                texts.back().ids.push_back(rows_[i].id);
                const auto found = sentences.find(i);
                texts.back().add(found == sentences.end() ? std::string_view() : found->second,
                                 rows_[i].line);
            }
        }
        if (scored > 0 && scored < std::ssize(rows_)) {
            notes.push_back(fmt::format("sentences of test suites or without a reference were skipped: {}",
                                        std::ssize(rows_) - scored));
        }
        return texts;
    }

private:
    using Author = std::pair<Side, std::string>;
    struct Row {
        std::string id{};
        std::int64_t line{};
        bool in_test_suite{}, has_reference{};
    };

    std::string file_, document_, id_;
    std::optional<Author> author_;  // of the open <src>, <ref> or <hyp>
    bool in_test_suite_ = false;
    std::map<std::string, std::string> languages_;  // of "src" and "ref"
    std::vector<Row> rows_;
    std::map<std::string, std::size_t> rows_by_id_;                   // of the open <doc>
    std::map<Author, std::map<std::size_t, std::string>> sentences_;  // by row
};

}  // namespace

std::unique_ptr<XmlFormat> wmt_format(const std::string& file) { return std::make_unique<WmtTestSet>(file); }

}  // namespace heed::detail
