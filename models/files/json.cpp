#include "models/files/json.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace heed::detail {
namespace {

using Json = nlohmann::ordered_json;

std::optional<JsonValue> value_of(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_integer() && json.get<double>() < 0x1p63) return json.get<Index>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    const auto is_string = [](const Json& item) { return item.is_string(); };
    if (json.is_object() && std::all_of(json.begin(), json.end(), is_string)) return json.get<Metadata>();
    return std::nullopt;
}

}  // namespace

std::string to_json(const JsonFields& fields) {
    Json object;
    for (const auto& [key, value] : fields)
        object[key] = std::visit([](const auto& x) { return Json(x); }, value);
    return object.dump();
}

JsonObject::JsonObject(std::string_view text, std::string what) : name(std::move(what)) {
    if (text.size() > max_json_object_bytes)
        throw Error("{} has {} bytes; the limit is {}", name, text.size(), max_json_object_bytes);
    const auto limit_nesting = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth <= max_json_object_nesting) return true;
        throw Error("{} is nested more than {} deep", name, max_json_object_nesting);
    };
    const Json object = Json::parse(text, limit_nesting, /*allow_exceptions=*/false);
    if (!object.is_object()) throw Error("{} is not a JSON object", name);
    for (const auto& item : object.items()) fields[item.key()] = value_of(item.value());
}

JsonValue JsonObject::field_like(const std::string& key, const JsonValue& example) const {
    constexpr std::array types{"true or false", "a whole number", "a number", "a string",
                               "an object of strings"};
    if (!fields.contains(key)) throw Error("{} has no \"{}\"", name, key);
    const std::optional<JsonValue>& value = fields.at(key);
    if (value && value->index() == example.index()) return *value;
    if (value && std::holds_alternative<Index>(*value) && std::holds_alternative<double>(example))
        return static_cast<double>(std::get<Index>(*value));
    throw Error("{}: \"{}\" must be {}", name, key, types[example.index()]);
}

}  // namespace heed::detail
