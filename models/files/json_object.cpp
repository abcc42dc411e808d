#include "models/files/json_object.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>

namespace heed::detail {
namespace {

using Json = nlohmann::json;

JsonObject::Value value_of(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_string()) return json.get<std::string>();
    if (json.is_number_unsigned() && json.get<std::uint64_t>() > std::numeric_limits<Index>::max()) {
        return json.get<double>();
    }
    if (json.is_number_integer()) return json.get<Index>();
    if (json.is_number()) return json.get<double>();
    const auto is_string = [](const Json& entry) { return entry.is_string(); };
    if (json.is_object() && std::all_of(json.begin(), json.end(), is_string)) return json.get<Strings>();
    return {};
}

struct ToJson {
    Json operator()(std::monostate) const { return nullptr; }
    Json operator()(const auto& value) const { return value; }
};

}  // namespace

std::string JsonObject::write(const Fields& fields) {
    std::string text;
    for (const auto& [key, value] : fields) {
        text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", Json(key).dump(),
                            std::visit(ToJson(), value).dump());
    }
    return "{" + text + "}";
}

JsonObject::JsonObject(std::string_view text, std::string name) : name_(std::move(name)) {
    if (text.size() > max_json_object_bytes) {
        throw Error("{} has {} bytes; the limit is {}", name_, text.size(), max_json_object_bytes);
    }
    const auto limit_nesting = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth <= max_json_object_nesting) return true;
        throw Error("{} is nested more than {} deep", name_, max_json_object_nesting);
    };
    const Json json = Json::parse(text, limit_nesting, /*allow_exceptions=*/false);
    if (!json.is_object()) throw Error("{} is not a JSON object", name_);
    for (const auto& field : json.items()) fields_[field.key()] = value_of(field.value());
}

JsonObject::Value JsonObject::find(const std::string& key, const Value& like) const {
    const auto found = fields_.find(key);
    if (found == fields_.end()) throw Error("{} has no \"{}\"", name_, key);
    const Value& value = found->second;
    if (value.index() == like.index()) return value;
    if (std::holds_alternative<double>(like) && std::holds_alternative<Index>(value)) {
        return static_cast<double>(std::get<Index>(value));
    }
    constexpr std::array kinds{"null",     "true or false", "a whole number",
                               "a number", "a string",      "an object of strings"};
    throw Error("{}: \"{}\" must be {}", name_, key, kinds[like.index()]);
}

}  // namespace heed::detail
