// The model checker for any module: those checks of models/check.hpp that need no translator.
//
//     const auto make = [](const Scope& scope) { return Classifier(scope, /*words=*/20, /*classes=*/3); };
//     const auto loss = [&](const Classifier& model) { return cross_entropy(model(sentences), labels); };
//     const CheckReport report = check_module(make, loss);
#pragma once

#include "models/check.hpp"

namespace heed {

// Runs the checks runs, finite, overflow, dropout, saving, gradients and parameters. make(scope) returns a
// new, small module. loss(module) is its loss on one fixed batch, in the module's dtype().
template <typename Make, typename Loss>
CheckReport check_module(const Make& make, const Loss& loss, const CheckOptions& options = {}) {
    const auto make_with_loss = [&](const Scope& scope) {
        const std::shared_ptr<decltype(make(scope))> module(new auto(make(scope)));
        return detail::ModuleUnderCheck{module, [module, &loss] { return loss(*module); }};
    };
    return detail::check_any_module(make_with_loss, options);
}

}  // namespace heed
