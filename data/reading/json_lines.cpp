// Reads the pairs of a JSON Lines file: one object a line, flat or nested.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "autograd/error.hpp"
#include "data/reading/names.hpp"
#include "data/reading/readers.hpp"
#include "data/unicode.hpp"

namespace heed::detail {
namespace {

// Flattens one line as it is parsed: {"translation": {"en": "Go."}} has the field "translation.en".
class Record : public nlohmann::json_sax<nlohmann::json> {
public:
    Names names;
    std::vector<std::optional<std::string>> values;  // nothing for a value that cannot be a sentence
    std::string fault;

    bool null() override { return add(""); }
    bool boolean(bool /*value*/) override { return add(std::nullopt); }
    bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& text) override { return add(text); }
    bool string(string_t& text) override { return add(std::move(text)); }
    bool binary(binary_t& /*value*/) override { return add(std::nullopt); }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool start_array(std::size_t /*size*/) override {
        add(std::nullopt);
        ++open_arrays_;
        return open();
    }
    bool end_array() override {
        --open_arrays_;
        return close();
    }
    bool key(string_t& key) override {
        path_.resize(parents_.back());
        path_ += path_.empty() ? key : '.' + key;
        if (path_.size() > max_json_key_bytes)
            fault = fmt::format("a key is longer than the limit of {} bytes", max_json_key_bytes);
        return fault.empty();
    }
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        fault = fmt::format("not valid JSON at byte {}; each line must hold one whole object", position);
        return false;
    }

private:
    bool add(std::optional<std::string> value) {
        if (open_arrays_ > 0) return true;
        names.push_back(path_);
        values.push_back(std::move(value));
        return true;
    }
    bool open() {
        parents_.push_back(path_.size());
        if (parents_.size() > max_json_depth)
            fault = fmt::format("nested deeper than the limit of {} levels", max_json_depth);
        return fault.empty();
    }
    bool close() {
        parents_.pop_back();
        return true;
    }

    std::string path_;
    std::vector<std::size_t> parents_;  // the length of the path to each open object or array
    int open_arrays_ = 0;
};

// The source's and the target's key, from the first record.
Names choose_keys(const Names& names, const ReadOptions& options, const std::string& place) {
    std::optional<Columns> columns = options.columns.empty()
                                         ? columns_by_meaning(names)
                                         : requested_columns(options.columns, names, place);
    if (!columns) {
        throw Error(
            "{}: it is unclear which keys are the source and the target; choose two with --columns. "
            "They are {}",
            place, list_columns(names));
    }
    return {names[columns->source], names[columns->target]};
}

const std::string& sentence_at(const Record& record, const std::string& key, const std::string& place) {
    const auto is_key = [&](const std::string& name) {
        return name == key || (name.size() == key.size() && to_lower(name) == to_lower(key));
    };
    const Names& names = record.names;
    if (std::count_if(names.begin(), names.end(), is_key) != 1) {
        throw Error("{}: the key {} is missing or repeated; found {}", place, excerpt(key),
                    list_columns(names));
    }
    const auto& value = record.values[std::find_if(names.begin(), names.end(), is_key) - names.begin()];
    if (!value) throw Error("{}: the value of {} is not text", place, excerpt(key));
    return *value;
}

}  // namespace

void read_json_lines(std::string_view text, const ReadOptions& options, Corpus& corpus) {
    Names keys;
    for (std::int64_t number = 1; !text.empty(); ++number) {
        const std::string_view line = trim(take_line(text));
        if (line.empty()) {
            add_pair("", "", number, options, corpus);
            continue;
        }
        const std::string place = fmt::format("{}, line {}", corpus.name, number);
        if (!line.starts_with('{')) {
            throw Error("{}: expected a JSON object such as {{\"en\": ..., \"fr\": ...}} on each line{}",
                        place, line.starts_with('[') ? "; `jq -c '.[]' FILE` converts a list of them" : "");
        }
        Record record;
        if (!nlohmann::json::sax_parse(line, &record)) throw Error("{}: {}", place, record.fault);
        if (keys.empty()) {
            keys = choose_keys(record.names, options, place);
            corpus.notes.push_back(
                fmt::format("the source is {} and the target {}; --columns chooses otherwise",
                            excerpt(keys[0]), excerpt(keys[1])));
        }
        const std::string& source = sentence_at(record, keys[0], place);
        add_pair(source, sentence_at(record, keys[1], place), number, options, corpus);
    }
}

}  // namespace heed::detail
