// The graph engine: operations record what they did, and backward() replays the record in reverse.
//
// An operation computes its result, then says how a gradient passes through it. Yours can too:
//
//     Tensor cube(const Tensor& x) {
//         const Tensor value = x.detach();
//         return record("cube", value * value * value, {x}, [value](const Tensor& grad, Gradients& to) {
//             to[0] += grad * 3 * value * value;  // d(loss)/dx = d(loss)/d(result) * d(result)/dx
//         });
//     }
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "autograd/tensor.hpp"

namespace heed {

// Where the gradient of one of an operation's inputs is summed.
class Gradient {
public:
    Gradient() = default;
    Gradient(std::string_view operation, const detail::Node& input, Tensor& sum)
        : operation_(operation), input_(&input), sum_(&sum) {}

    // False for a constant, so that an operation can skip costly work.
    bool needed() const { return sum_ != nullptr; }

    // Adds a contribution, first summing it over any axes along which the input was broadcast.
    void operator+=(Tensor contribution);

    // The sum so far, in the input's shape, for an operation that adds to it in place.
    Tensor buffer();

private:
    std::string_view operation_;
    const detail::Node* input_ = nullptr;
    Tensor* sum_ = nullptr;
};

using Gradients = std::vector<Gradient>;  // one for each input, in order

// Given d(loss)/d(result), adds to d(loss)/d(input) for each input. Nothing is recorded while it runs.
using Backward = std::function<void(const Tensor& grad, Gradients& to)>;

// Returns `result`, linked to the graph if any input requires a gradient.
Tensor record(std::string_view name, Tensor result, const std::vector<Tensor>& inputs, Backward backward);

// While one exists, this thread records nothing: `const NoGrad no_grad;`
class NoGrad {
public:
    [[nodiscard]] NoGrad();
    NoGrad(const NoGrad&) = delete;
    NoGrad& operator=(const NoGrad&) = delete;
    ~NoGrad();

    static bool active();

private:
    bool was_recording_;
};

// Gradients kept apart from their leaves, so that several threads can share one model.
class GradientTable {
public:
    // Like loss.backward(), but adds to this table and leaves every grad() alone.
    void backward(const Tensor& loss);

    // Not defined() until a backward() reaches the leaf.
    Tensor& operator[](const Tensor& leaf) { return sums_[leaf.node()]; }

private:
    std::unordered_map<std::shared_ptr<detail::Node>, Tensor> sums_;
};

// While one exists, it is told of each operation on this thread. The profiler is one.
class Observer {
public:
    Observer();
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer();

    // `result` is what the operation is about to return.
    virtual void after_forward(std::string_view /*name*/, Tensor& /*result*/,
                               const std::vector<Tensor>& /*inputs*/) {}
    // `grad` and `to` are what the operation's Backward has just been called with.
    virtual void after_backward(std::string_view /*name*/, const Tensor& /*grad*/, Gradients& /*to*/) {}

private:
    Observer* outer_;
};

namespace detail {

// record(), for an operation that copies chosen elements of x. Its result refuses to be changed in place,
// since whoever tries that expects x to change.
Tensor record_copy(const char* name, Tensor copy, const Tensor& x, Backward backward);

// One recorded operation, or a leaf. A node owns its inputs' nodes and never its own result, so the
// graph has no cycle and is freed with the last tensor that points into it.
struct Node {
    std::string name;
    Shape shape;  // of the result
    DType dtype = DType::float32;
    std::vector<std::shared_ptr<Node>> inputs;  // null for a constant
    Backward backward;                          // emptied by its one use, to free what it captured
    std::uint64_t time = 0;                     // when it was recorded, to tell later changes by
    bool is_leaf = false;
    bool is_frozen = false;  // a leaf that counts as a constant for now
    bool keeps_grad = false;
    bool is_view = false;         // its result is its input's own elements
    bool is_overwritten = false;  // its result was changed in place, so its derivative no longer holds
    Tensor grad;

    ~Node();
};

}  // namespace detail
}  // namespace heed
