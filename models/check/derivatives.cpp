// Gradients against finite differences, and the search for the operation that is to blame.
//
// Move one parameter a little along a random direction. The loss must change by the gradient's dot product
// with that move: two evaluations test every element at once. The same holds for each operation y = f(x)
// on its own, whatever happens elsewhere:
//
//     (gradient arriving at y) . (move of y)  =  (gradient added to x) . (move of x)
//
// So the operation that breaks this equation is the one whose backward step is wrong.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "models/check/checks.hpp"

namespace heed::detail {
namespace {

using Loss = std::function<Tensor()>;

double dot(const Tensor& a, const Tensor& b) {
    const std::vector<double> x = a.to_vector(), y = b.to_vector();
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

struct Probe {
    NamedTensor parameter;
    Tensor direction;
    double step;
    double analytic = 0, numeric = 0;  // the loss's slope along the direction
    double error = 0;                  // their difference, relative to the gradient's size

    // The loss with the parameter moved one step, forwards (1) or back (-1).
    double moved(const Loss& loss, int sign) const {
        const Tensor original = parameter.tensor.detach().clone();
        parameter.tensor.assign(original + sign * step * direction);
        const double value = loss().item();
        parameter.tensor.assign(original);
        return value;
    }
};

// The values that one operation was given and gave.
struct Call {
    Tensor result;
    std::vector<Tensor> inputs;  // undefined for ids
};

struct Recorder : Observer {
    void after_forward(std::string_view, Tensor& result, const std::vector<Tensor>& inputs) override {
        if (!result.requires_grad()) return;
        Call& call = calls.emplace_back(Call{result.detach().clone(), {}});
        for (const Tensor& x : inputs) {
            call.inputs.push_back(x.defined() && x.dtype() != DType::int32 ? x.detach().clone() : Tensor());
        }
    }

    std::vector<Call> calls;
};

std::vector<Call> calls_when_moved(const Probe& probe, const Loss& loss, int sign) {
    Recorder recorder;
    probe.moved(loss, sign);
    return std::move(recorder.calls);
}

struct Blame {
    std::string operation{};
    int cut_input = -1;  // one that moves with the parameter, but is a constant in the graph
    double arriving = 0, passed_on = 0;

    double gap() const { return std::abs(arriving - passed_on); }
};

// Wraps each backward step in a test of the equation above, and keeps the operation that breaks it most.
class Auditor : public Observer {
public:
    Auditor(std::vector<Call> above, std::vector<Call> below, double step)
        : above_(std::move(above)), below_(std::move(below)), step_(step) {}

    Blame worst;

private:
    Tensor slope(const Tensor& above, const Tensor& below) const {
        return where(equal(above, below), Tensor::scalar(0, above.dtype()), (above - below) / (2 * step_));
    }

    void after_forward(std::string_view name, Tensor& result, const std::vector<Tensor>& inputs) override {
        landmark_.pass(inputs);
        if (!result.requires_grad()) return;
        // A model that branches on its values may take another path once it is moved.
        const std::size_t k = next_++;
        if (above_.size() != below_.size() || k >= above_.size()) return;
        const Call &above = above_[k], &below = below_[k];
        if (above.result.shape() != result.shape() || above.inputs.size() != inputs.size()) return;

        Blame blame{.operation = landmark_.describe(name, result)};
        std::vector<std::pair<int, Tensor>> moves;  // of the inputs; one that is given twice counts once
        std::set<const Node*> seen;
        for (int i = 0; i < std::ssize(inputs); ++i) {
            if (!above.inputs[i].defined()) continue;
            const Tensor move = slope(above.inputs[i], below.inputs[i]);
            if (!inputs[i].requires_grad()) {
                if (largest(move) > 0) blame.cut_input = i;
            } else if (seen.insert(inputs[i].node().get()).second) {
                moves.emplace_back(i, move);
            }
        }
        Backward& backward = result.node()->backward;
        backward = [this, blame, moves, own = backward, result_move = slope(above.result, below.result)](
                       const Tensor& grad, Gradients& to) mutable {
            blame.arriving = dot(grad, result_move);
            for (const auto& [i, move] : moves) blame.passed_on -= dot(to[i].buffer(), move);
            own(grad, to);
            for (const auto& [i, move] : moves) blame.passed_on += dot(to[i].buffer(), move);
            if (blame.gap() > worst.gap()) worst = blame;
        };
    }

    std::vector<Call> above_, below_;
    double step_;
    std::size_t next_ = 0;
    Landmark landmark_;
};

Finding explain(const Probe& probe, const Loss& loss, std::size_t failures) {
    std::vector<Call> above = calls_when_moved(probe, loss, 1), below = calls_when_moved(probe, loss, -1);
    Auditor auditor(std::move(above), std::move(below), probe.step);
    GradientTable().backward(loss());
    const Blame& blame = auditor.worst;

    std::string seen = fmt::format(
        "Along a random direction in {}, backward() gives a slope of {:.6g} and finite differences give "
        "{:.6g}.",
        probe.parameter.name, probe.analytic, probe.numeric);
    if (failures > 1) seen += fmt::format(" In all, {} parameters are off.", failures);
    const char* cause =
        "The loss uses this parameter in a way that the graph does not record, such as item().";
    // The operations' gaps add up to the loss's, so a tiny one explains nothing.
    if (blame.gap() > 1e-3 * std::abs(probe.analytic - probe.numeric)) {
        if (blame.cut_input >= 0) {
            seen += fmt::format(" The gradient stops at input {} of {}, which is outside the graph.",
                                blame.cut_input + 1, blame.operation);
            cause =
                "That input went through detach(), assign() or item(), or was computed "
                "under NoGrad or in a constructor.";
        } else {
            seen += fmt::format(
                " The fault is in the backward step of {}: it passes on {:.6g} where it should "
                "pass on {:.6g}.",
                blame.operation, blame.passed_on, blame.arriving);
            cause =
                "Its derivative is wrong, is not multiplied by `grad`, overwrites where it should add, or "
                "leaves out an input. If the operation is one of Heed's, a tensor that it used was "
                "changed in place afterwards.";
        }
    }
    return {seen, cause, chapter::backpropagation};
}

}  // namespace

Verdict check_derivatives(Subject& subject) {
    const ModuleUnderCheck shaken = subject.shaken(subject.precision);
    const std::shared_ptr<Module>& model = shaken.module;
    model->train();
    const Loss loss = [&] {
        thread_random() = Random(subject.seed);  // the same dropout every time
        return shaken.loss();
    };
    GradientTable gradients;
    const Tensor value = loss();
    gradients.backward(value);

    const bool exact = model->dtype() == DType::float64;
    const double step = exact ? 1e-6 : 1e-3, tolerance = exact ? 1e-5 : 0.05;
    const double rounding = std::max(1.0, std::abs(value.item())) * (exact ? 1e-14 : 4e-7);

    std::vector<Probe> failures;
    for (const NamedTensor& parameter : model->parameters()) {
        const Tensor& x = parameter.tensor;
        if (!x.requires_grad()) continue;  // frozen
        const Tensor gradient = gradients[x].defined() ? gradients[x] : Tensor::zeros(x.shape(), x.dtype());
        // A step across a corner of max or relu spoils the estimate. A wrong derivative fails every time.
        std::vector<Probe> attempts;
        for (const double h : {step, step / 3, step / 3}) {
            Probe probe{parameter, Tensor::normal(x.shape(), subject.random, x.dtype()), h};
            probe.analytic = dot(gradient, probe.direction);
            probe.numeric = (probe.moved(loss, 1) - probe.moved(loss, -1)) / (2 * h);
            const double gap = std::abs(probe.analytic - probe.numeric);
            probe.error = gap / std::max(std::sqrt(dot(gradient, gradient)), std::abs(probe.numeric));
            if (gap <= rounding / h || probe.error <= tolerance) break;
            attempts.push_back(probe);
        }
        if (attempts.size() == 3) failures.push_back(attempts[0]);
    }
    if (failures.empty()) return {};
    const auto worst = std::max_element(failures.begin(), failures.end(),
                                        [](const Probe& a, const Probe& b) { return a.error < b.error; });
    return explain(*worst, loss, failures.size());
}

}  // namespace heed::detail
