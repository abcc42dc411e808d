// Sequential: layers and functions, each applied to the result of the one before.
//
//     Sequential model(Scope({.seed = 7}));
//     model.add<Linear>(2, 16).add(relu).add<Linear>(16, 3);  // 0.weight, 0.bias, 2.weight, 2.bias
//
// Give options with their type, as in LinearOptions{.bias = false}. Wrap a function that has more arguments
// in a lambda.
#pragma once

#include <functional>

#include "nn/module.hpp"

namespace heed {

class Sequential : public Module {
public:
    explicit Sequential(const Scope& scope) : Module(scope), steps_scope_(scope) {}

    // Makes Layer(scope / k, arguments...), where k counts the steps so far.
    template <typename Layer, typename... Arguments>
    Sequential& add(const Arguments&... arguments) {
        const auto layer = std::make_shared<Layer>(steps_scope_ / std::ssize(steps_), arguments...);
        steps_.push_back({[layer](const Tensor& x) { return (*layer)(x); }});
        return *this;
    }

    // The default type lets C++ choose among several functions of one name, such as tanh.
    template <typename Function = Tensor (*)(const Tensor&)>
    Sequential& add(Function function) {
        steps_.push_back({std::move(function), std::to_string(steps_.size())});
        steps_scope_.hook_points({steps_.back().hook_point});
        return *this;
    }

    Tensor operator()(Tensor x) const {
        for (const auto& [function, point] : steps_)
            x = point.empty() ? function(x) : hook(function(x), point);
        return x;
    }

private:
    struct Stage {
        std::function<Tensor(const Tensor&)> function;
        std::string hook_point{};  // a layer has points of its own
    };
    Scope steps_scope_;
    std::vector<Stage> steps_;
};

}  // namespace heed
