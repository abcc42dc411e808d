// The gradient check: does backward() agree with (f(x + h) - f(x - h)) / 2h, element by element?
//
//     check_gradients([](const std::vector<Tensor>& x) { return matmul(x[0], x[1]); }, {a, b});
//     check_gradients([&] { return model(inputs); }, model.parameters());  // a float64 model
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "autograd/tensor.hpp"

namespace heed {

struct GradientCheckOptions {
    double step = 1e-6;       // h
    double tolerance = 1e-6;  // on GradientCheck::error
    Index max_elements = 0;   // of each tensor, chosen at random; 0: all of them
    std::uint64_t seed = 1;
};

// The element on which the two gradients differ most.
struct [[nodiscard]] GradientCheck {
    bool passed = true;
    std::string name;             // a parameter's name, or "input 0", "input 1", ...
    std::vector<Index> position;  // in that tensor
    double analytic = 0;          // from backward()
    double numeric = 0;           // from finite differences
    double error = 0;             // |analytic - numeric| / max(1, |analytic|, |numeric|)
    Index elements = 0;           // how many were compared

    explicit operator bool() const { return passed; }
};

std::string to_string(const GradientCheck& check);
std::ostream& operator<<(std::ostream& stream, const GradientCheck& check);

// `function` may return any shape: several outputs are summed with fixed random weights. Every call of it
// finds thread_random() in the same state, so dropout can be checked too.

// Checks against float64 copies of the inputs. An int32 input is passed on as it is.
GradientCheck check_gradients(const std::function<Tensor(const std::vector<Tensor>&)>& function,
                              const std::vector<Tensor>& inputs, const GradientCheckOptions& options = {});

// Checks against float64 leaves that `function` uses, and leaves their values and grad() as they were.
GradientCheck check_gradients(const std::function<Tensor()>& function,
                              const std::vector<NamedTensor>& parameters,
                              const GradientCheckOptions& options = {});

}  // namespace heed
