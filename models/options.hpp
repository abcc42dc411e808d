// The settings of a model of your own, which come as --option NAME=VALUE. Declare them in its constructor:
//
//     const ModelOptions options(config, {{"layers", "2"}, {"heads", "4"}});  // with their defaults
//     const Index layers = options.whole_number("layers", 1, 64);
//
// Any other name is then refused, so that a mistyped one cannot train the default.
#pragma once

#include <map>
#include <string>

#include "models/translator.hpp"

namespace heed {

class ModelOptions {
public:
    ModelOptions(const ModelConfig& config, std::map<std::string, std::string> defaults);

    // Each throws an Error that names the option, unless its value is of that kind and within both ends.
    const std::string& text(const std::string& name) const;
    Index whole_number(const std::string& name, Index least, Index most) const;
    double number(const std::string& name, double least, double most) const;
    bool flag(const std::string& name) const;  // true or false

private:
    std::map<std::string, std::string> values_;
};

}  // namespace heed
