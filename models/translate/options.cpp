#include "models/options.hpp"

#include <charconv>
#include <cstdlib>

#include "data/unicode.hpp"

namespace heed {

ModelOptions::ModelOptions(const ModelConfig& config, std::map<std::string, std::string> defaults)
    : values_(std::move(defaults)) {
    std::string known;
    for (const auto& [name, value] : values_) known += (known.empty() ? "" : ", ") + name;
    for (const auto& [name, value] : config.options) {
        if (!values_.contains(name)) {
            throw Error("the model {} has {}, not '{}'", config.model,
                        known.empty() ? "no options" : "the options " + known, name);
        }
        values_[name] = value;
    }
}

const std::string& ModelOptions::text(const std::string& name) const {
    if (!values_.contains(name)) throw Error("ModelOptions: '{}' is read, but was not declared", name);
    return values_.at(name);
}

Index ModelOptions::whole_number(const std::string& name, Index least, Index most) const {
    const std::string& given = text(name);
    Index value = 0;
    const auto [end, failure] = std::from_chars(given.data(), given.data() + given.size(), value);
    if (failure == std::errc() && end == given.data() + given.size() && value >= least && value <= most)
        return value;
    throw Error("the option {} is '{}'; it must be a whole number from {} to {}", name, given, least, most);
}

double ModelOptions::number(const std::string& name, double least, double most) const {
    const std::string& given = text(name);
    char* end = nullptr;
    const double value = std::strtod(given.c_str(), &end);
    if (!given.empty() && *end == '\0' && value >= least && value <= most) return value;
    throw Error("the option {} is '{}'; it must be a number from {} to {}", name, given, least, most);
}

bool ModelOptions::flag(const std::string& name) const {
    const std::string given = to_lower(text(name));
    if (given == "true" || given == "false") return given == "true";
    throw Error("the option {} is '{}'; it must be true or false", name, text(name));
}

}  // namespace heed
