// Chapter 3: operations with hand-derived gradients, on Heed's engine, and a check that they are right.
#include <fmt/ranges.h>

#include <cmath>
#include <functional>

#include "autograd/gradient_check.hpp"
#include "autograd/ops.hpp"
#include "tutorials/common/chapter.hpp"
#include "tutorials/common/compare.hpp"
#include "tutorials/common/graph_picture.hpp"

// A course's handout may keep the labs' engine back.
#if __has_include("tutorials/labs/solution/02_array.hpp") && \
                  __has_include("tutorials/labs/solution/03_tensor.hpp")
#include "tutorials/labs/solution/03_tensor.hpp"
#define HAS_SMALL_ENGINE
#endif

namespace {

using namespace heed;

Tensor our_sigmoid(const Tensor& x) {
    const Tensor y = 1 / (1 + exp(-x.detach()));
    return record("sigmoid", y, {x}, [y](const Tensor& grad, Gradients& to) {
        to[0] += grad * y * (1 - y);  // all three have the shape of x
    });
}

// x is [batch, out] and bias is [out].
Tensor add_bias(const Tensor& x, const Tensor& bias) {
    return record("add bias", x.detach() + bias.detach(), {x, bias}, [](const Tensor& grad, Gradients& to) {
        to[0] += grad;                   // [batch, out]
        to[1] += sum(grad, /*axis=*/0);  // [out]
    });
}

// a is [rows, inner] and b is [inner, columns].
Tensor our_matmul(const Tensor& a, const Tensor& b) {
    const Tensor c = matmul(a.detach(), b.detach());
    return record("matmul", c, {a, b}, [a, b](const Tensor& grad, Gradients& to) {
        to[0] += matmul(grad, transpose(b));  // [rows, columns] times [columns, inner]
        to[1] += matmul(transpose(a), grad);  // [inner, rows] times [rows, columns]
    });
}

// Scales each row of x [batch, n] to length 1.
Tensor unit_length(const Tensor& x) {
    const Tensor value = x.detach();
    const Tensor length = sqrt(sum(value * value, /*axis=*/1, /*keep_axis=*/true));  // [batch, 1]
    const Tensor y = value / length;
    return record("unit length", y, {x}, [y, length](const Tensor& grad, Gradients& to) {
        const Tensor along_y = sum(grad * y, /*axis=*/1, /*keep_axis=*/true);  // [batch, 1]
        to[0] += (grad - y * along_y) / length;
    });
}

using Function = std::function<Tensor(const Tensor&)>;

// The largest gap between backward() and finite differences, for the loss sum(weights * f(x)).
double gradient_error(const Function& f, const Tensor& x, const Tensor& weights) {
    const Tensor leaf = x.clone().with_grad();
    sum(weights * f(leaf)).backward();

    const NoGrad no_grad;
    const double h = 1e-5;
    std::vector<double> measured;
    for (double& element : leaf.values<double>()) {
        const double original = element;
        element = original + h;
        const double above = sum(weights * f(leaf)).item();
        element = original - h;
        const double below = sum(weights * f(leaf)).item();
        element = original;
        measured.push_back((above - below) / (2 * h));
    }
    return book::largest_difference(leaf.grad().to_vector(), measured);
}

Tensor noise(const Shape& shape) { return Tensor::normal(shape, thread_random(), DType::float64); }

void the_problem() {
    book::section("A gradient that is not a number");
    // [problem]
    const Tensor x = Tensor::from({-100, -2, 0, 2}, {4}).with_grad();
    const Tensor y = 1 / (1 + exp(-x));
    sum(y).backward();
    // [/problem]
    fmt::print("{:>6} {:>8} {:>9}\n", "x", "y", "gradient");
    for (Index i = 0; i < x.size(); ++i) {
        fmt::print("{:6} {:8.4f} {:>9.4f}\n", x.at({i}), y.at({i}), std::abs(x.grad().at({i})));  // no "-nan"
    }
    book::claim(std::isnan(x.grad().at({0})), "the chain of four operations fails at -100");

    book::section("The sigmoid as one operation");
    x.zero_grad();
    sum(our_sigmoid(x)).backward();
    fmt::print("{:>6} {:>9}\n", "x", "gradient");
    for (Index i = 0; i < x.size(); ++i) fmt::print("{:6} {:9.4f}\n", x.at({i}), x.grad().at({i}));
    book::claim(std::abs(x.grad().at({0})) < 1e-30, "as one operation, the sigmoid has a gradient at -100");
}

void small_engine() {
#ifdef HAS_SMALL_ENGINE
    book::section("The small engine");
    // [small]
    const mini::Tensor x = mini::leaf({{2, 3}, {1, 2, 3, 4, 5, 6}});  // a shape, and its numbers
    const mini::Tensor w = mini::leaf({{3}, {10, 20, 30}});
    backward(sum(sum(x * w, /*axis=*/0), /*axis=*/1));
    // [/small]
    fmt::print("the gradient of x: {}\n", fmt::join(x->grad.data, " "));
    fmt::print("the gradient of w: {}\n", fmt::join(w->grad.data, " "));

    const Tensor heeds_x = Tensor::from({1, 2, 3, 4, 5, 6}, {2, 3}).with_grad();
    const Tensor heeds_w = Tensor::from({10, 20, 30}, {3}).with_grad();
    sum(heeds_x * heeds_w).backward();
    book::claim(x->grad.data == heeds_x.grad().to_vector() && w->grad.data == heeds_w.grad().to_vector(),
                "Heed's engine finds the same gradients");
#endif
}

// Adds a box for the node, after those of its inputs, and returns its position. The graph must be a tree.
int add_boxes(const detail::Node& node, std::vector<book::Box>& boxes) {
    book::Box box{node.name, to_string(node.shape), "grad " + to_string(node.shape)};
    for (const auto& input : node.inputs) {
        if (input) box.inputs.push_back({add_boxes(*input, boxes)});
    }
    boxes.push_back(box);
    return static_cast<int>(boxes.size()) - 1;
}

void one_layer(const book::Chapter& chapter) {
    book::section("One layer, twice");
    // [layer]
    const Tensor x = noise({5, 3}).with_grad("x");  // [batch, in]
    const Tensor w = noise({2, 3}).with_grad("W");  // [out, in]
    const Tensor b = noise({2}).with_grad("b");     // [out]
    const Tensor ours = sum(our_sigmoid(add_bias(our_matmul(x, transpose(w)), b)));
    const Tensor heeds = sum(sigmoid(linear(x, w, b)));
    // [/layer]
    std::vector<book::Box> boxes;
    add_boxes(*ours.node(), boxes);
    chapter.save("graph.svg", book::svg_graph(boxes, "The graph of one layer, with its shapes"));

    const auto gradients_from = [&](const Tensor& loss) {
        for (const Tensor& leaf : {x, w, b}) leaf.zero_grad();
        loss.backward();
        return concatenate({reshape(x.grad(), {-1}), reshape(w.grad(), {-1}), b.grad()}).to_vector();
    };
    const std::vector<double> our_gradients = gradients_from(ours);
    fmt::print("the gradient of W, ours\n{}\n\n", w.grad());
    const std::vector<double> heeds_gradients = gradients_from(heeds);
    fmt::print("and Heed's\n{}\n", w.grad());
    book::claim(book::largest_difference(our_gradients, heeds_gradients) < 1e-12,
                "the gradients of x, W and b agree to 1e-12");

    book::section("Backward twice");
    try {
        heeds.backward();
    } catch (const Error& error) {
        fmt::print("{}\n", error.what());
    }
}

void new_operation() {
    book::section("A new operation");
    const Tensor x = Tensor::from({3, 4}, {1, 2}).with_grad();
    sum(unit_length(x) * Tensor::from({1, 0}, {2})).backward();
    fmt::print("x = (3, 4) and L = y_1: the gradient is ({:.3f}, {:.3f})\n", x.grad().at({0, 0}),
               x.grad().at({0, 1}));
    // [check]
    const double error = gradient_error(unit_length, noise({3, 5}), noise({3, 5}));
    const GradientCheck check = check_gradients(
        [](const std::vector<Tensor>& inputs) { return unit_length(inputs[0]); }, {noise({3, 5})});
    // [/check]
    book::claim(error < 1e-8, "unit_length passes our check");
    book::claim(check.passed, "unit_length passes Heed's check");
}

Tensor forgetful_sigmoid(const Tensor& x) {
    const Tensor y = sigmoid(x.detach());
    // [forgetful]
    return record("sigmoid", y, {x}, [y](const Tensor&, Gradients& to) {
        to[0] += y * (1 - y);  // wrong: grad is not used
    });
    // [/forgetful]
}

Tensor untransposed_matmul(const Tensor& a, const Tensor& b) {
    return record("matmul", matmul(a.detach(), b), {a}, [b](const Tensor& grad, Gradients& to) {
        // [untransposed]
        to[0] += matmul(grad, b);  // wrong: b is not transposed
        // [/untransposed]
    });
}

void mistakes() {
    book::section("Forgetting grad");
    const Tensor x = noise({3, 4});
    const double plain = gradient_error(forgetful_sigmoid, x, Tensor::ones({3, 4}, DType::float64));
    const double weighted = gradient_error(forgetful_sigmoid, x, noise({3, 4}));
    fmt::print("error with all weights 1:  {:.6f}\nerror with random weights: {:.6f}\n", plain, weighted);
    book::claim(plain < 1e-8 && weighted > 0.01, "only random weights reveal the fault");

    book::section("Forgetting to transpose");
    const Tensor square = noise({4, 4});
    const GradientCheck check =
        check_gradients([&](const std::vector<Tensor>& a) { return untransposed_matmul(a[0], square); }, {x});
    fmt::print("b is [4, 4]:\n{}\n\nb is [4, 2]:\n", to_string(check));
    try {
        sum(untransposed_matmul(x.with_grad(), noise({4, 2}))).backward();
    } catch (const Error& error) {
        fmt::print("{}\n", error.what());
    }
    book::claim(!check.passed, "the gradient check catches what the shapes let through");
}

void run(const book::Chapter& chapter) {
    the_problem();
    small_engine();
    one_layer(chapter);
    new_operation();
    mistakes();
}

}  // namespace

int main(int argc, char** argv) { return book::main(argc, argv, run); }
