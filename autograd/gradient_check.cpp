#include "autograd/gradient_check.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

#include "autograd/ops.hpp"

namespace heed {
namespace {

std::vector<Index> position_of(Index offset, const Shape& shape) {
    std::vector<Index> position(shape.size());
    for (Index axis = std::ssize(shape) - 1; axis >= 0; --axis) {
        position[axis] = offset % shape[axis];
        offset /= shape[axis];
    }
    return position;
}

std::vector<Index> choose_elements(Index size, Index most, Random& random) {
    std::vector<Index> offsets(size);
    std::iota(offsets.begin(), offsets.end(), 0);
    if (most > 0 && most < size) {
        random.shuffle(offsets);
        offsets.resize(most);
    }
    return offsets;
}

// Puts a variable back as it was, even if the function under test throws.
template <typename T>
struct Restore {
    T& variable;
    const T original = variable;
    ~Restore() { variable = original; }
};

double central_difference(const std::function<Tensor()>& loss, double& element, double step) {
    const NoGrad no_grad;
    const Restore<double> saved{element};
    element = saved.original + step;
    const double above = loss().item();
    element = saved.original - step;
    const double below = loss().item();
    return (above - below) / (2 * step);
}

void require_float64(std::string_view what, const Tensor& x) {
    if (x.dtype() == DType::float64) return;
    throw Error(
        "check_gradients: {} is {}; finite differences need float64, so build modules in "
        "Scope({{.dtype = DType::float64}})",
        what, to_string(x.dtype()));
}

}  // namespace

GradientCheck check_gradients(const std::function<Tensor()>& function,
                              const std::vector<NamedTensor>& parameters,
                              const GradientCheckOptions& options) {
    if (NoGrad::active()) throw Error("check_gradients: it cannot run under NoGrad");
    if (!(options.step > 0 && options.tolerance >= 0)) {
        throw Error("check_gradients: the step must be above 0, and the tolerance at least 0");
    }
    for (const auto& [name, tensor] : parameters) {
        if (!tensor.node() || !tensor.node()->is_leaf) {
            throw Error("check_gradients: '{}' must be a module's parameter, or made by with_grad()", name);
        }
        require_float64("'" + name + "'", tensor);
    }

    // Equal weights would hide mistakes: the plain sum of a softmax is 1, whatever its input.
    Random random(options.seed);
    Tensor weights;
    const std::function<Tensor()> loss = [&] {
        const Restore<Random> saved{thread_random()};
        const Tensor result = function();
        require_float64("the function's result", result);
        if (result.size() == 1) return result;
        if (!weights.defined()) weights = Tensor::normal(result.shape(), random, DType::float64);
        return sum(result * weights);
    };

    GradientTable gradients;
    if (const Tensor value = loss(); value.requires_grad()) gradients.backward(value);

    GradientCheck worst;
    Index elements = 0;
    for (const auto& [name, tensor] : parameters) {
        if (!tensor.requires_grad()) continue;  // frozen
        const Tensor& gradient = gradients[tensor];
        for (const Index i : choose_elements(tensor.size(), options.max_elements, random)) {
            const double analytic = gradient.defined() ? gradient.values<double>()[i] : 0;
            const double numeric = central_difference(loss, tensor.values<double>()[i], options.step);
            const double error =
                std::abs(analytic - numeric) / std::max({1.0, std::abs(analytic), std::abs(numeric)});
            const bool is_worse = !(error <= worst.error) && !std::isnan(worst.error);  // NaN is the worst
            if (elements++ == 0 || is_worse) {
                worst = {error <= options.tolerance,
                         name,
                         position_of(i, tensor.shape()),
                         analytic,
                         numeric,
                         error};
            }
        }
    }
    if (elements == 0) throw Error("check_gradients: there is no float element to check");
    worst.elements = elements;
    return worst;
}

GradientCheck check_gradients(const std::function<Tensor(const std::vector<Tensor>&)>& function,
                              const std::vector<Tensor>& inputs, const GradientCheckOptions& options) {
    std::vector<Tensor> arguments = inputs;
    std::vector<NamedTensor> leaves;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i].dtype() == DType::int32) continue;
        const std::string name = fmt::format("input {}", i);
        arguments[i] = inputs[i].detach().clone().to(DType::float64).with_grad(name);
        leaves.push_back({name, arguments[i]});
    }
    return check_gradients([&] { return function(arguments); }, leaves, options);
}

std::string to_string(const GradientCheck& check) {
    if (check.passed) {
        return fmt::format("gradient check passed: {} elements, largest error {:.1e}", check.elements,
                           check.error);
    }
    return fmt::format(
        "gradient check failed at {}, element {}: backward() gives {:.8g} and finite differences give {:.8g}",
        check.name, to_string(check.position), check.analytic, check.numeric);
}

std::ostream& operator<<(std::ostream& stream, const GradientCheck& check) {
    return stream << to_string(check);
}

}  // namespace heed
