// A shallow JSON object: all that a model's configuration, a checkpoint's record or a log's line needs.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "autograd/error.hpp"
#include "autograd/shape.hpp"

namespace heed::detail {

constexpr std::size_t max_json_object_bytes = 64 << 10;
constexpr int max_json_object_nesting = 8;

using Strings = std::map<std::string, std::string>;

class JsonObject {
public:
    using Value =
        std::variant<std::monostate, bool, Index, double, std::string, Strings>;  // monostate: other
    using Fields = std::vector<std::pair<std::string, Value>>;

    static std::string write(const Fields& fields);  // on one line

    JsonObject(std::string_view text, std::string name);  // errors start with `name`

    // Throws if the field is missing or of another type. T is one of Value's.
    template <typename T>
    T get(const std::string& key) const {
        return std::get<T>(find(key, T{}));
    }

    template <typename T>
    T get_or(const std::string& key, const T& otherwise) const {
        return fields_.contains(key) ? get<T>(key) : otherwise;
    }

private:
    Value find(const std::string& key, const Value& like) const;

    std::string name_;
    std::map<std::string, Value> fields_;
};

}  // namespace heed::detail
