// TMX: each <tu> holds a <tuv xml:lang="..."> with a <seg> for some of the file's languages, in any order.
#include <algorithm>
#include <map>
#include <set>

#include "autograd/error.hpp"
#include "data/reading/markup/markup.hpp"
#include "data/reading/markup/xml.hpp"
#include "data/reading/messages.hpp"
#include "data/reading/names.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// "EN_us" gives "en-us".
std::string normal_code(std::string_view code) {
    constexpr std::size_t longest_code = 40;
    std::string normal = to_lower(trim(code).substr(0, longest_code));
    std::replace(normal.begin(), normal.end(), '_', '-');
    return normal;
}

std::string without_region(const std::string& code) { return code.substr(0, code.find('-')); }

// Where `name` stands in `names`, which gain it if it is new.
std::size_t place_in(Names& names, const std::string& name) {
    const std::size_t place = std::find(names.begin(), names.end(), name) - names.begin();
    if (place == names.size()) names.push_back(name);
    return place;
}

// The languages are known only at the end, so every sentence is kept until then.
class Tmx : public XmlFormat {
public:
    Tmx(std::string file, const ReadOptions& options)
        : file_(std::move(file)), wanted_(options.columns), revision_(options.revision) {}

    void open(const Element& element) override {
        if (element.name == "header") source_ = normal_code(element["srclang"]);
        if (element.name == "tuv") code_ = normal_code(element["xml:lang"]);
        if (element.name == "tuv" && code_.empty()) code_ = normal_code(element["lang"]);  // before TMX 1.3
        if (element.name != "tu") return;
        check_size(file_, units_.size() + 1, 0);
        units_.push_back({.line = element.line});
        first_codes_.clear();
    }

    void segment(std::string sentence, std::int64_t line) override {
        if (units_.empty() || code_.empty()) {
            throw Error("{}, line {}: this <seg> is not in a <tu> and a <tuv> with a language", file_, line);
        }
        const std::size_t code = place_in(codes_, code_);
        if (codes_.size() > max_versions)
            throw Error("{}: more than the limit of {} languages", file_, max_versions);
        const std::string language = without_region(code_);
        if (first_codes_.emplace(language, code).first->second != code) with_varieties_.insert(language);
        check_size(file_, ++segments_ / 2, 0);
        units_.back().variants.push_back({code, std::move(sentence)});
    }

    void close(std::string_view name) override {
        if (name == "tuv") code_.clear();
    }

    std::vector<Text> finish(std::vector<std::string>& notes) override {
        for (const std::string& code : wanted_) keep_apart(normal_code(code));
        for (const std::string& code : codes_) {
            // A script's name has four letters. In Chinese, the region implies the script.
            if (code.starts_with("zh-") || without_region(code.substr(code.find('-') + 1)).size() == 4)
                keep_apart(code);
        }
        Names present;
        std::vector<std::size_t> language_of;  // each code
        for (const std::string& code : codes_) language_of.push_back(place_in(present, language_name(code)));
        const auto [source, target] = choose(present);
        notes.push_back(sides_note(excerpt(present[source]), excerpt(present[target])));

        std::vector<Text> texts{{.name = file_, .side = Side::source, .language = present[source]},
                                {.name = file_, .side = Side::reference, .language = present[target]}};
        const auto add = [&](const Unit& unit, std::size_t language, Text& text) {
            const auto found =
                std::find_if(unit.variants.begin(), unit.variants.end(),
                             [&](const Variant& v) { return language_of[v.code] == language; });
            text.add(found == unit.variants.end() ? std::string_view() : found->sentence, unit.line);
        };
        for (const Unit& unit : units_) {
            add(unit, source, texts[0]);
            add(unit, target, texts[1]);
        }
        return texts;
    }

private:
    struct Variant {
        std::size_t code{};
        std::string sentence{};
    };
    struct Unit {
        std::int64_t line{};
        std::vector<Variant> variants{};
    };

    void keep_apart(const std::string& variety) {
        const std::string language = without_region(variety);
        const auto is_rival = [&](auto& code) { return code != variety && code.starts_with(language + '-'); };
        if (revision_ > 0 && variety != language && std::ranges::any_of(codes_, is_rival))
            with_varieties_.insert(language);
    }

    // en-US and en-GB are one language, unless some unit holds both or --columns asks for one of them.
    std::string language_name(const std::string& code) const {
        return with_varieties_.contains(without_region(code)) ? code : without_region(code);
    }

    Columns choose(const Names& present) const {
        if (present.size() < 2) throw Error("{}: it holds no sentences in two languages", file_);
        if (!wanted_.empty()) {
            const Names wanted{language_name(normal_code(wanted_[0])),
                               language_name(normal_code(wanted_[1]))};
            return requested_columns(wanted, present, file_);
        }
        if (present.size() == 2 && language_name(source_) == present[0]) return {0, 1};
        if (present.size() == 2 && language_name(source_) == present[1]) return {1, 0};
        if (present.size() == 2) return columns_by_meaning(present).value_or(Columns{});
        throw Error(
            "{}: it holds more than two languages; choose two with --columns, source first. They are {}",
            file_, list_columns(present));
    }

    std::string file_;
    Names wanted_;
    int revision_;
    std::string source_, code_;  // the header's language, and the open <tuv>'s
    Names codes_;
    std::vector<Unit> units_;
    std::size_t segments_ = 0;
    std::map<std::string, std::size_t> first_codes_;  // of each language in the open unit
    std::set<std::string> with_varieties_;
};

}  // namespace

std::unique_ptr<XmlFormat> tmx_format(const std::string& file, const ReadOptions& options) {
    return std::make_unique<Tmx>(file, options);
}

}  // namespace heed::detail
