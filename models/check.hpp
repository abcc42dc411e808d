// The model checker: why does my model not learn? docs/debugging.md describes each check.
//
//     const CheckReport report = check_model(make_model<MyModel>);
//     if (!report) std::cout << report;
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "models/registry.hpp"

namespace heed {

struct Finding {
    std::string seen;
    std::string cause;    // the likely one
    std::string chapter;  // of the book: "tutorials/10-attention"
};

struct CheckResult {
    std::string name;   // "padding"
    std::string claim;  // what holds if it passes
    std::optional<Finding> finding{};
    std::string skipped{};  // why it did not run, if it did not
};

struct [[nodiscard]] CheckReport {
    std::vector<CheckResult> results{};
    std::vector<std::string> notes{};  // worth knowing, but no fault

    std::vector<std::string> failed() const;  // the names of the checks with a finding
    explicit operator bool() const { return failed().empty(); }
};

std::string to_string(const CheckReport& report);
std::ostream& operator<<(std::ostream& stream, const CheckReport& report);

struct CheckOptions {
    std::uint64_t seed = 1;           // of the weights and the sentences
    std::vector<std::string> only{};  // names of checks; empty: all of them
    std::vector<std::string> skip{};
};

std::vector<std::string> check_names();

// The sizes of the `tiny` preset divided by four, a few dozen words, and dropout.
ModelConfig check_config(const std::string& model = "rnnsearch");

// Makes new models of this kind and runs every check on them. What the model throws becomes a finding.
CheckReport check_model(const TranslatorFactory& factory, const ModelConfig& config = check_config(),
                        const CheckOptions& options = {});

// The same for the registered model that config.model names. A fused form is compared with the reference.
CheckReport check_model(const ModelConfig& config, Form form = Form::reference,
                        const CheckOptions& options = {});

// The checks whose outcome can change with training, on a model in evaluation mode, which stays as it is.
CheckReport check_weights(const Translator& model, const ModelConfig& config,
                          const CheckOptions& options = {});

// Runs `loss` and its backward pass. If the loss or a gradient is NaN or infinite, says which operation
// was the first to go wrong. Every grad() stays as it is.
[[nodiscard]] std::optional<Finding> find_nan(const std::function<Tensor()>& loss);

namespace detail {  // for models/check_module.hpp

struct ModuleUnderCheck {
    std::shared_ptr<Module> module;
    std::function<Tensor()> loss;
};

using ModuleMaker = std::function<ModuleUnderCheck(const Scope&)>;

CheckReport check_any_module(const ModuleMaker& make, const CheckOptions& options);

}  // namespace detail

}  // namespace heed
