// Flat JSON objects, as a model's config, a checkpoint's state and the log have them. nlohmann/json is slow
// to compile, so only json.cpp includes it.
#pragma once

#include <optional>
#include <variant>

#include "nn/safetensors.hpp"

namespace heed::detail {

constexpr std::size_t max_json_object_bytes = 64 << 10;
constexpr int max_json_object_nesting = 8;

using JsonValue = std::variant<bool, Index, double, std::string, Metadata>;
using JsonFields = std::vector<std::pair<std::string, JsonValue>>;

std::string to_json(const JsonFields& fields);  // on one line, in this order

struct JsonObject {
    JsonObject(std::string_view text, std::string what);

    // Throws if the field is missing, or is no T.
    template <typename T>
    T get(const std::string& key) const {
        return std::get<T>(field_like(key, T()));
    }
    JsonValue field_like(const std::string& key, const JsonValue& example) const;

    std::string name;                                        // errors start with it
    std::map<std::string, std::optional<JsonValue>> fields;  // nothing for a value of any other type
};

}  // namespace heed::detail
