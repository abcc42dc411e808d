// Operations on tensors. Each one's derivative stands beside it in autograd/ops/.
// An axis may count from the end: -1 is the last.
#pragma once

#include <concepts>
#include <optional>
#include <vector>

#include "autograd/graph.hpp"
#include "autograd/tensor.hpp"

namespace heed {

// ops/arithmetic.cpp. Shapes broadcast as in NumPy; element types must agree.
Tensor operator+(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& a, const Tensor& b);
Tensor operator*(const Tensor& a, const Tensor& b);  // element by element; matmul is the matrix product
Tensor operator/(const Tensor& a, const Tensor& b);
Tensor operator+(const Tensor& a, double b);
Tensor operator-(const Tensor& a, double b);
Tensor operator*(const Tensor& a, double b);
Tensor operator/(const Tensor& a, double b);
Tensor operator+(double a, const Tensor& b);
Tensor operator-(double a, const Tensor& b);
Tensor operator*(double a, const Tensor& b);
Tensor operator/(double a, const Tensor& b);
Tensor operator-(const Tensor& x);
Tensor pow(const Tensor& base, const Tensor& exponent);
Tensor pow(const Tensor& base, double exponent);

// ops/selection.cpp. A comparison gives 1 or 0 in its operands' type, and has no gradient.
Tensor operator<(const Tensor& a, const Tensor& b);
Tensor operator>(const Tensor& a, const Tensor& b);
Tensor operator<(const Tensor& a, double b);
Tensor operator>(const Tensor& a, double b);
Tensor equal(const Tensor& a, const Tensor& b);
Tensor equal(const Tensor& a, double b);
Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b);  // a where it is not 0, else b
Tensor where(const Tensor& condition, const Tensor& a, double b);
Tensor maximum(const Tensor& a, const Tensor& b);
Tensor minimum(const Tensor& a, const Tensor& b);
Tensor clamp(const Tensor& x, double low, double high);
// Whole entries of one axis, by int32 id: gather(table [words, m], ids [time, batch]) is [time, batch, m].
Tensor gather(const Tensor& x, const Tensor& ids, int axis = 0);
// One element of each line along `axis`: pick(x [rows, n], ids [rows]) is x[row, ids[row]], [rows].
Tensor pick(const Tensor& x, const Tensor& ids, int axis = -1);
// Throws unless the ids are int32 and from 0 to count - 1.
void require_ids(std::string_view operation, const Tensor& ids, Index count);

// ops/functions.cpp
Tensor exp(const Tensor& x);
Tensor log(const Tensor& x);
Tensor sqrt(const Tensor& x);
Tensor abs(const Tensor& x);
Tensor sin(const Tensor& x);
Tensor cos(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor sigmoid(const Tensor& x);
Tensor relu(const Tensor& x);
Tensor leaky_relu(const Tensor& x, double slope = 0.01);
Tensor softplus(const Tensor& x);
Tensor gelu(const Tensor& x);  // the tanh form

// ops/reductions.cpp. Without an axis the result is a scalar. `keep_axis` leaves the axis, with size 1.
Tensor sum(const Tensor& x);
Tensor sum(const Tensor& x, int axis, bool keep_axis = false);
Tensor mean(const Tensor& x);
Tensor mean(const Tensor& x, int axis, bool keep_axis = false);
Tensor max(const Tensor& x);
Tensor max(const Tensor& x, int axis,
           bool keep_axis = false);  // of equal values, the first gets the gradient
Tensor min(const Tensor& x);
Tensor min(const Tensor& x, int axis, bool keep_axis = false);
Tensor argmax(const Tensor& x, int axis = -1);  // int32

// ops/matmul.cpp. [..., m, k] times [..., k, n] is [..., m, n]; leading axes broadcast. A vector counts as
// one row on the left and one column on the right. Transposing here moves no memory.
struct Transpose {
    bool left = false;
    bool right = false;
};
Tensor matmul(const Tensor& left, const Tensor& right, Transpose transpose = {});
// x [..., in] times weight [out, in] transposed, plus bias [out] if given.
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

// ops/shaping.cpp. reshape, squeeze, unsqueeze and slices of the first axis share their input's elements.
Tensor reshape(const Tensor& x, Shape shape);  // one size may be -1: whatever is left
Tensor unsqueeze(const Tensor& x, int axis);   // inserts an axis of size 1
Tensor squeeze(const Tensor& x, int axis);     // removes one
Tensor broadcast_to(const Tensor& x, const Shape& shape);
Tensor permute(const Tensor& x, const std::vector<int>& axes);  // the result's axis i is x's axes[i]
Tensor transpose(const Tensor& x, int first = -2, int second = -1);
Tensor slice(const Tensor& x, int axis, Index begin, Index end);
std::vector<Tensor> chunk(const Tensor& x, Index count, int axis = -1);  // `count` equal slices
Tensor concatenate(const std::vector<Tensor>& parts, int axis = -1);
Tensor stack(const std::vector<Tensor>& parts, int axis = 0);  // along a new axis

// ops/softmax.cpp
Tensor softmax(const Tensor& x, int axis = -1);
// Exactly 0 wherever `mask`, which broadcasts to x, is 0. A line with nothing unmasked is all 0.
Tensor masked_softmax(const Tensor& x, const Tensor& mask, int axis = -1);
Tensor log_softmax(const Tensor& x, int axis = -1);
// Throws if a mask that is defined has a negative element, as a mask that is added to the scores does.
void require_mask(std::string_view operation, const Tensor& mask);

enum class Reduction { mean, sum, none };
struct CrossEntropyOptions {
    std::optional<std::int32_t> ignore_id{};  // such targets add no loss and are not counted in the mean
    double label_smoothing = 0;               // the share of the target spread evenly over all classes
    Reduction reduction = Reduction::mean;
};
// -log softmax(scores)[target], from scores [..., classes] and int32 targets [...].
Tensor cross_entropy(const Tensor& scores, const Tensor& targets, const CrossEntropyOptions& options = {});

// An axis is a whole number. Without these lines, C++ would turn max(x, 0.5) into max(x, 0).
Tensor max(const Tensor&, std::floating_point auto, bool = false) = delete;  // use clamp or maximum
Tensor min(const Tensor&, std::floating_point auto, bool = false) = delete;  // use clamp or minimum
Tensor sum(const Tensor&, std::floating_point auto, bool = false) = delete;
Tensor mean(const Tensor&, std::floating_point auto, bool = false) = delete;
Tensor softmax(const Tensor&, std::floating_point auto) = delete;      // for a temperature, divide x by it
Tensor log_softmax(const Tensor&, std::floating_point auto) = delete;  // likewise
Tensor masked_softmax(const Tensor&, const Tensor&, std::floating_point auto) = delete;

}  // namespace heed
