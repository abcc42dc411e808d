// nlohmann/json, with limits, and with errors that name the field. It is slow to compile, so it stays in
// files/.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "autograd/error.hpp"

namespace heed::detail {

using Json = nlohmann::json;
using Fields = std::vector<std::pair<std::string, Json>>;

constexpr std::size_t max_json_object_bytes = 64 << 10;
constexpr int max_json_object_nesting = 8;

// An object that keeps the order of its fields.
inline std::string json_line(const Fields& fields) {
    std::string text;
    for (const auto& [key, value] : fields)
        text += fmt::format("{}\"{}\": {}", text.empty() ? "" : ", ", key, value.dump());
    return "{" + text + "}";
}

struct JsonFields {
    JsonFields(std::string_view text, std::string what) : name(std::move(what)) {
        if (text.size() > max_json_object_bytes) {
            throw Error("{} has {} bytes; the limit is {}", name, text.size(), max_json_object_bytes);
        }
        const auto limit_nesting = [&](int depth, Json::parse_event_t, const Json&) {
            if (depth <= max_json_object_nesting) return true;
            throw Error("{} is nested more than {} deep", name, max_json_object_nesting);
        };
        json = Json::parse(text, limit_nesting, /*allow_exceptions=*/false);
        if (!json.is_object()) throw Error("{} is not a JSON object", name);
    }

    template <typename T>
    T get(const std::string& key) const try {
        if (!json.contains(key)) throw Error("{} has no \"{}\"", name, key);
        const Json& value = json[key];
        if (std::is_same_v<T, std::int64_t> && !(value.is_number_integer() && value.get<double>() < 0x1p63)) {
            throw Error("{}: \"{}\" must be a whole number", name, key);
        }
        return value.get<T>();
    } catch (const Json::type_error& error) {
        const std::string_view cause = error.what();  // "[...] type must be number, but is string"
        throw Error("{}: \"{}\" {}", name, key, cause.substr(cause.find("must")));
    }

    std::string name;  // errors start with it
    Json json;
};

}  // namespace heed::detail
