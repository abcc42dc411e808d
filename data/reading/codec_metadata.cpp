// Codecs as the strings that a model file stores.
#include <nlohmann/json.hpp>

#include "autograd/error.hpp"
#include "data/codec.hpp"
#include "data/tokenizer.hpp"

namespace heed {
namespace {

using Json = nlohmann::json;
using Metadata = std::map<std::string, std::string>;

std::vector<std::string> read_strings(const Metadata& metadata, const std::string& key) {
    const auto found = metadata.find(key);
    if (found == metadata.end()) throw Error("the metadata has no {}", key);
    // Stops at the first thing that does not belong, so nothing nested is ever built.
    const auto only_strings = [&](int depth, Json::parse_event_t event, const Json& value) {
        const bool is_bracket =
            event == Json::parse_event_t::array_start || event == Json::parse_event_t::array_end;
        if (depth == 0 ? !is_bracket : event != Json::parse_event_t::value || !value.is_string()) {
            throw Error("{} must be a JSON array of strings", key);
        }
        return true;
    };
    const Json array = Json::parse(found->second, only_strings, /*allow_exceptions=*/false);
    if (!array.is_array()) throw Error("{} is not valid JSON", key);
    return array.get<std::vector<std::string>>();
}

std::shared_ptr<const Bpe> read_bpe(const Metadata& metadata) {
    std::vector<Merge> merges;
    for (const std::string& line : read_strings(metadata, "bpe_merges")) {
        const std::vector<std::string> halves = split_at_spaces(line);
        if (halves.size() != 2) throw Error("bpe_merges: merge {} is not two pieces", merges.size() + 1);
        merges.push_back({halves[0], halves[1]});
    }
    return std::make_shared<const Bpe>(std::move(merges));
}

Codec read_codec(const Metadata& metadata, const std::string& key, const CodecOptions& options,
                 const std::shared_ptr<const Bpe>& bpe) {
    std::vector<std::string> tokens = read_strings(metadata, key);
    if (tokens.size() < reserved_ids || tokens[start_id] != "<s>" || tokens[end_id] != "</s>") {
        throw Error("{} must start with padding, the unknown word, <s> and </s>", key);
    }
    tokens.erase(tokens.begin(), tokens.begin() + reserved_ids);
    try {
        return {options, Vocabulary(tokens), bpe};
    } catch (const Error& error) {
        throw Error("{}: {}", key, error.what());
    }
}

}  // namespace

Metadata to_metadata(const Codecs& codecs) {
    Metadata metadata{{"source_vocabulary", Json(codecs.source.vocabulary().tokens()).dump()},
                      {"target_vocabulary", Json(codecs.target.vocabulary().tokens()).dump()}};
    const CodecOptions& options = codecs.source.options();
    if (options.lowercase && options.lowercase_as_metrics) metadata["lowercase_as_metrics"] = "true";
    if (options.normalize) metadata["normalize_source"] = "true";
    if (const Bpe* bpe = codecs.source.bpe()) {
        Json merges = Json::array();
        for (const Merge& merge : bpe->merges()) merges.push_back(merge.left + ' ' + merge.right);
        metadata["bpe_merges"] = merges.dump();
    }
    return metadata;
}

Codecs codecs_from_metadata(const Metadata& metadata, const CodecOptions& options) {
    validate(options);
    const std::shared_ptr<const Bpe> bpe = options.uses_bpe() ? read_bpe(metadata) : nullptr;
    CodecOptions stored = options;
    if (options.lowercase) stored.lowercase_as_metrics = metadata.contains("lowercase_as_metrics");
    stored.normalize = metadata.contains("normalize_source");
    return {.source = read_codec(metadata, "source_vocabulary", stored, bpe),
            .target = read_codec(metadata, "target_vocabulary", stored.for_target(), bpe)};
}

}  // namespace heed
