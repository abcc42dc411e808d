#include "tensors.hpp"

using namespace check;

void test_record_and_add_grad() {
    const Shape s = distinct_sizes(2);
    const Array value = noise(s), first = noise(s), larger = noise({3, s[0], s[1]});
    const Tensor x = leaf(value), y = record(first, {x}, [](const Node&) {});
    expect_array("a leaf's value", x->value, value, "A leaf is a node with no inputs and no backward step.");
    expect_array("a new gradient", y->grad, zeros(s), "It is zeros, in the value's shape.");
    expect("record keeps the inputs and the step", y->inputs == std::vector{x} && y->backward && !x->backward,
           "Fill in all four fields of the Node.");
    add_grad(x, first);
    add_grad(x, value);
    expect_array("the gradient after two contributions", x->grad, first + value, "Contributions add up.");
    add_grad(x, larger);
    expect_array("and after a larger one", x->grad, first + value + sum_to(larger, s),
                 "What was repeated going forward is summed going backward: see sum_to.");
}

void test_backward() {
    std::vector<std::string> calls;
    const auto node = [&](const std::string& name, const std::vector<Tensor>& inputs) {
        return record(0, inputs, [=, &calls](const Node& y) {
            calls.push_back(name);
            for (const Tensor& input : inputs) add_grad(input, y.grad);
        });
    };
    const double before = any();
    const Tensor a = leaf(0), b = node("b", {a}), c = node("c", {b, a});
    a->grad = before;
    backward(node("d", between(0, 1) == 0 ? std::vector{b, c} : std::vector{c, b}));
    expect_words("the steps run for b = a, c = b + a, d = b + c", calls, {"d", "c", "b"},
                 "Run each node's step once, after those of all that use it. A leaf has none.");
    expect_near("what that adds to a's gradient", a->grad.data[0] - before, 3,
                "The loss begins with a gradient of 1.");
}

void test_arithmetic() {
    const Shape s = distinct_sizes(3);
    const Tensor a = leaf(noise({s[0], s[1], 1})), b = leaf(noise({s[1], s[2]}));
    expect_array("a + b", (a + b)->value, a->value + b->value, "Lab 2 does the arithmetic.");
    expect_array("a * b", (a * b)->value, a->value * b->value, "Lab 2 does the arithmetic.");
    expect_array("a - b", (a - b)->value, a->value - b->value, "Lab 2 does the arithmetic.");
    expect_captures("a + b", {a, b}, [](const auto& in) { return in[0] + in[1]; });
    expect_captures("a * b", {a, b}, [](const auto& in) { return in[0] * in[1]; });
    expect_captures("a - b", {a, b}, [](const auto& in) { return in[0] - in[1]; });
    const Named both{{"a", a}, {"b", b}};
    expect_gradients(
        "a + b", [&] { return a + b; }, both,
        "Each input gets y.grad, and add_grad undoes the broadcasting.");
    expect_gradients("a * b", [&] { return a * b; }, both, "Each factor gets y.grad times the other factor.");
    expect_gradients("a - b", [&] { return a - b; }, both, "The slope from b is -1.");
    expect_gradients(
        "(a + b) * (a - b)", [&] { return (a + b) * (a - b); }, both,
        "List every input in record(), or backward() does not reach it. Capture tensors by value.");
}

void test_tanh_and_sigmoid() {
    const Tensor x = leaf(noise(distinct_sizes(2))), far = leaf({{2}, {-1000, 1000}});
    expect_array("tanh", tanh(x)->value, mini::map(x->value, [](Real v) { return std::tanh(v); }),
                 "Use map.");
    expect_array("sigmoid", sigmoid(x)->value, 1 / (1 + exp(-1 * x->value)), "Use map.");
    expect_captures("tanh", {x}, [](const auto& in) { return tanh(in[0]); });
    expect_captures("sigmoid", {x}, [](const auto& in) { return sigmoid(in[0]); });
    expect_gradients(
        "tanh", [&] { return tanh(x); }, {{"x", x}},
        "The slope is 1 - y^2, where y is the result. Multiply it by y.grad.");
    expect_gradients(
        "sigmoid", [&] { return sigmoid(x); }, {{"x", x}},
        "The slope is y (1 - y), where y is the result. Multiply it by y.grad.");
    expect_gradients(
        "both at -1000 and 1000", [&] { return tanh(far) + sigmoid(far); }, {{"x", far}},
        "exp overflows here, and infinity over infinity is NaN. Write the slope in terms of the result.");
}

void test_sum_and_reshape() {
    const Shape s = distinct_sizes(3), flat{s[0] * s[1], s[2]};
    const Tensor x = leaf(noise(s));
    expect_captures("sum", {x}, [](const auto& in) { return sum(in[0], 1); });
    expect_captures("reshape", {x}, [&](const auto& in) { return reshape(in[0], flat); });
    for (const int axis : {0, 1, 2}) {
        const std::string what = "sum along axis " + std::to_string(axis);
        expect_array(what, sum(x, axis)->value, sum(x->value, axis), "Lab 2 does the arithmetic.");
        expect_gradients(
            what, [&] { return sum(x, axis); }, {{"x", x}},
            "Every term gets its sum's gradient. y.grad is smaller than x, so repeat it: + broadcasts.");
    }
    expect_array("reshape", reshape(x, flat)->value, {flat, x->value.data}, "Only the shape changes.");
    expect_gradients(
        "reshape", [&] { return reshape(x, flat); }, {{"x", x}}, "Give y.grad's numbers the shape of x.");
}

void test_linear() {
    for (const Shape& s : {Shape{3, 3, 3}, distinct_sizes(3)}) {
        const Tensor x = leaf(noise({s[0], s[1]})), w = leaf(noise({s[2], s[1]}));
        expect_array("linear", linear(x, w)->value, matmul(x->value, w->value, {.right = true}),
                     "w is [out, in], so it is transposed.");
        expect_captures("linear", {x, w}, [](const auto& in) { return linear(in[0], in[1]); });
        expect_gradients(
            "linear", [&] { return linear(x, w); }, {{"x", x}, {"w", w}},
            "Each is a product of y.grad and the other factor. With three different sizes, only one way of "
            "transposing fits.");
    }
}

void test_concatenate() {
    const Shape s = distinct_sizes(3);
    const Tensor a = leaf(noise({s[0], s[1]})), b = leaf(noise({s[0], s[2]}));
    const Array joined = table({s[0], s[1] + s[2]}, [&](int i, int j, int) {
        return j < s[1] ? at(a->value, i, j) : at(b->value, i, j - s[1]);
    });
    expect_array("concatenate", concatenate({a, b})->value, joined,
                 "Go row by row, and within a row part by part.");
    expect_captures("concatenate", {a, b}, [](const auto& in) { return concatenate(in); });
    expect_gradients(
        "concatenate({a, b, a})", [&] { return concatenate({a, b, a}); }, {{"a", a}, {"b", b}},
        "Walk through y.grad in the same order, and add each number to where it came from.");
}

void test_uniform() {
    const double bound = any(0.1, 0.9);
    const Array a = uniform({40, 50}, bound, generator());
    expect_list("the shape", a.shape, {40, 50}, "Begin with zeros(shape).");
    const auto [low, high] = std::minmax_element(a.data.begin(), a.data.end());
    expect_all_near("the least and the greatest of 2,000", {*low / bound, *high / bound}, {-1, 1},
                    "These are shares of the bound. Draw each element with std::uniform_real_distribution.",
                    0.02);
    expect("a second array differs", uniform({40, 50}, bound, generator()).data != a.data,
           "Draw from the generator that you are given, and not from a copy.");
}

void test_gradient_error() {
    const Array value = noise(distinct_sizes(2));
    const Tensor x = leaf(value);
    const auto error = [&](const std::function<Array(const Node&)>& contribution) {
        return gradient_error(
            [&] {
                return record(x->value * x->value, {x}, [&](const Node& y) { add_grad(x, contribution(y)); });
            },
            x, generator());
    };
    const auto right = [&](const Node& y) { return y.grad * 2 * x->value; };
    expect_near("the error of a right step", error(right), 0,
                "Move each element by 1e-5 both ways, and divide the loss's change by 2e-5.");
    expect_all_near("x afterwards", x->value.data, value.data, "Put each element back.", 1e-12);
    expect_near("the error of a right step, again", error(right), 0,
                "Begin by setting x's gradient to zero.");
    expect("a step that ignores y.grad has an error", error([&](const Node&) { return 2 * x->value; }) > 0.01,
           "Weigh the results at random: a plain sum sends in a gradient of ones.");
    for (const double fault : {5.0, -5.0, std::nan("")}) {
        Array wrong = zeros(value.shape);
        wrong.data[between(1, wrong.size() - 2)] = fault;
        expect("a step that is wrong by " + std::to_string(fault) + " in one element has an error",
               !(error([&](const Node& y) { return right(y) + wrong; }) < 1),
               "Return the largest gap, whatever its sign. std::max may drop a NaN: count one as infinite.");
    }
    expect_near("the error of a step that is wrong by 0.001",
                error([&](const Node& y) { return right(y) + 0.001; }), 0.001,
                "Write std::abs or std::fabs. A plain abs may be C's, which rounds the gap down to an int.");
}
