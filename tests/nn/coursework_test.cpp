// Everyday operations and small assignments, against PyTorch and against finite differences.
#include "tests/coursework.hpp"

#include <sstream>

#include "autograd/gradient_check.hpp"
#include "nn/hook.hpp"
#include "nn/layer_norm.hpp"
#include "nn/losses.hpp"
#include "nn/multi_head.hpp"
#include "nn/sequential.hpp"

using namespace heed;

namespace {

using Operation = Tensor (*)(const Tensor&);

Tensor wide(const Tensor& x) { return x.to(DType::float64); }
Tensor ids_of_lines() { return broadcast_to(unsqueeze(Tensor::ids({2, 0, 2}), 1), {2, 3, 5}); }

Tensor with_assignments(const Tensor& x) {
    Tensor y = x * 1;
    y += sin(x);
    y *= 3;
    y -= 2;
    y /= exp(x) + 1;
    return y;
}

// Each is given x, which is [2, 4, 5].
std::map<std::string, Operation> everyday_operations() {
    using X = const Tensor&;
    return {
        {"topk", [](X x) { return topk(x, 2).values; }},
        {"topk indices", [](X x) { return topk(x, 3, 1, /*largest=*/false).indices; }},
        {"sort", [](X x) { return sort(x, 1).values; }},
        {"argsort", [](X x) { return argsort(x, -1, /*descending=*/true); }},
        {"argmin", [](X x) { return argmin(x, 1); }},
        {"take_along_dim", [](X x) { return take_along_dim(x, ids_of_lines(), 1); }},
        {"scatter_add", [](X x) { return scatter_add(x, 1, ids_of_lines(), exp(slice(x, 1, 1, 4))); }},
        {"index_add", [](X x) { return index_add(x, 1, Tensor::ids({2, 0, 2}), exp(slice(x, 1, 1, 4))); }},
        {"masked_fill", [](X x) { return masked_fill(x, x[0] > 0, -3); }},
        {"slice_scatter", [](X x) { return slice_scatter(x, exp(slice(x, 2, 3, 5)), 2, 1, 3); }},
        {"cumsum", [](X x) { return cumsum(x, 1); }},
        {"var", [](X x) { return var(x); }},
        {"var of axes", [](X x) { return var(x, {0, -1}, /*keep_axis=*/true, /*correction=*/0); }},
        {"var of an axis", [](X x) { return var(x, 1); }},
        {"logsumexp", [](X x) { return logsumexp(1000 + x, {0, 2}); }},
        {"normalize", [](X x) { return normalize(x, 1); }},
        {"rsqrt", [](X x) { return rsqrt(exp(x)); }},
        {"erf", heed::erf},
        {"silu", silu},
        {"exact_gelu", exact_gelu},
        {"sum", [](X x) { return sum(x, {2, 0}); }},
        {"mean", [](X x) { return mean(x, {-1, -2}, /*keep_axis=*/true); }},
        {"max", [](X x) { return max(x, {0, 1}); }},
        {"min", [](X x) { return min(x, {0, 2}); }},
        {"arange", [](X x) { return x * wide(arange(1, -1.5, -0.5)) + wide(arange(5) + arange(2, 7)); }},
        {"eye", [](X x) { return matmul(x, eye(5, x.dtype()) + 1); }},
        {"one_hot", [](X x) { return x * one_hot(argmax(x), 5, x.dtype()); }},
        {"tril", [](X x) { return tril(x) + exp(tril(x, -2)) + sin(tril(x, 1)); }},
        {"pad", [](X x) { return pad(x, {1, 0, 2, 3}, 0.5); }},
        {"flip", [](X x) { return flip(x, {0, 2}); }},
        {"flatten", [](X x) { return flatten(x, 1); }},
        {"comparisons", [](X x) { return x * (x <= x[0]) + (x >= 0.25); }},
        {"in place", with_assignments},
        {"maximum and minimum", [](X x) { return maximum(x, 0) + exp(minimum(x, 0.5)); }},
        {"where", [](X x) { return where(x > 0, 0, x); }},
    };
}

}  // namespace

TEST_CASE("everyday operations have PyTorch's values and gradients, and pass the gradient check") {
    for (const auto& entry : everyday_operations()) {
        CAPTURE(entry.first);
        const Operation operation = entry.second;
        const FromPyTorch stored("operation " + entry.first);
        const Tensor result = operation(stored.x);
        stored.check(result);
        if (result.dtype() == DType::int32) continue;
        CHECK(check_gradients([&](const std::vector<Tensor>& x) { return operation(x[0]); },
                              {stored.x.detach()}));
    }
}

TEST_CASE("a top-2 mixture of experts equals PyTorch's") {
    const FromPyTorch stored("mixture_of_experts");
    const Scope scope = stored.scope();
    const Tensor& x = stored.x;
    const Linear router(scope / "router", 4, 4);
    std::vector<Sequential> experts;
    for (Index e = 0; e < 4; ++e)
        experts.emplace_back(scope / "experts" / e).add<Linear>(4, 5).add(relu).add<Linear>(5, 4);

    // [experts]
    const auto [logits, chosen] = topk(router(x), 2);  // each is [rows, 2]
    Tensor y = Tensor::zeros(x.shape(), x.dtype());
    for (Index e = 0; e < std::ssize(experts); ++e) {
        const Tensor gate =
            sum(where(equal(chosen, e), softmax(logits), 0), -1);  // 0 in the rows that chose others
        const auto [weights, rows] = topk(gate, static_cast<Index>(sum(gate > 0).item()));
        y = index_add(y, 0, rows, unsqueeze(weights, 1) * experts[e](gather(x, rows)));
    }
    // [/experts]
    stored.check(y, Module(scope).parameters());
}

TEST_CASE("a contrastive loss equals PyTorch's") {
    const FromPyTorch stored("contrastive_loss");
    const Tensor x = stored.x, y = stored.tensors.at("y").with_grad();
    const Tensor logits = matmul(normalize(x), normalize(y), {.right = true}) / 0.1;
    stored.check((cross_entropy(logits, arange(6)) + cross_entropy(transpose(logits), arange(6))) / 2,
                 {{"y", y}});
}

TEST_CASE("a SwiGLU block equals PyTorch's") {
    const FromPyTorch stored("swiglu_block");
    const Scope scope = stored.scope();
    const RMSNorm norm(scope / "norm", 4);
    const Linear gate(scope / "gate", 4, 6, {.bias = false}), up(scope / "up", 4, 6, {.bias = false});
    const Linear down(scope / "down", 6, 4, {.bias = false});
    const Tensor h = norm(stored.x);
    stored.check(stored.x + down(silu(gate(h)) * up(h)), Module(scope).parameters());
}

TEST_CASE("a head's ablation equals PyTorch's, in both forms") {
    const FromPyTorch stored("ablated_head");
    const MultiHeadAttention attention(stored.scope(), stored.x.size(-1),
                                       {.heads = 2, .fused = GENERATE(false, true)});
    Tensor seen;
    const Hook read(attention, "weights", [&](const Tensor& weights) { seen = weights; });
    const Hook ablate(attention, "heads", [](const Tensor& heads) {
        return masked_fill(heads, reshape(equal(arange(2), 1), {2, 1, 1}), 0);
    });
    stored.check(attention(stored.x, attention.offer(stored.x)).output, attention.parameters());
    CHECK(distance(seen, stored.tensors.at("weights")) < 1e-10);
}

TEST_CASE("sorting is stable, puts NaN last, and takes ids and empty tensors") {
    const Tensor x = doubles({2, NAN, 1, 2, -INFINITY});
    CHECK(argsort(x).to_vector() == std::vector<double>{4, 2, 0, 3, 1});
    CHECK(argsort(x, 0, /*descending=*/true).to_vector() == std::vector<double>{1, 0, 3, 2, 4});
    CHECK(sort(Tensor::ids({3, -1, 2})).values.to_vector() == std::vector<double>{-1, 2, 3});
    CHECK(topk(Tensor::zeros({2, 3}), 0).values.shape() == Shape{2, 0});
    CHECK(topk(Tensor::zeros({0, 3}), 2).indices.shape() == Shape{0, 2});
}

TEST_CASE("operations stay finite at their edges") {
    const Tensor zeros = Tensor::zeros({2}).with_grad();
    sum(normalize(zeros)).backward();
    CHECK(normalize(zeros).to_vector() == std::vector<double>{0, 0});
    CHECK(std::isfinite(sum(zeros.grad()).item()));
    const Tensor extremes = doubles({-INFINITY, -INFINITY, INFINITY, 0, -INFINITY, 3}, {3, 2});
    CHECK(logsumexp(extremes, 1).to_vector() == std::vector<double>{-INFINITY, INFINITY, 3});
    CHECK(cumsum(Tensor::full({1 << 20}, 0.1), 0).at({(1 << 20) - 1}) ==
          static_cast<float>(0.1F * (1 << 20)));
    CHECK((doubles({NAN}) <= 0).item() == 0);
    CHECK(arange(3).dtype() == DType::int32);
    CHECK(arange(3.0).dtype() == DType::float32);
    CHECK(arange(0).size() == 0);
    CHECK(where(arange(2), 0.5, -1).to_vector() == std::vector<double>{-1, 0.5});
}

TEST_CASE("everyday operations name what is wrong") {
    const Tensor x = Tensor::zeros({2, 3});
    CHECK_THROWS_WITH(topk(x, 4), "topk: k is 4, but axis -1 of [2, 3] has 3 values");
    CHECK_THROWS_WITH(sum(x, {1, -1}), "sum: axis 1 of [2, 3] is named twice");
    CHECK_THROWS_WITH(take_along_dim(x, arange(2)),
                      "take_along_dim: the shape of the ids is [2]; it must be [2, any]");
    CHECK_THROWS_WITH(index_add(x, 0, Tensor::ids({2}), slice(x, 0, 0, 1)),
                      "index_add: id 2 is out of range; it must be from 0 to 1");
    CHECK_THROWS_WITH(slice_scatter(x, x, 1, 0, 2), "slice_scatter: the source is [2, 3]; it must be [2, 2]");
    CHECK_THROWS_WITH(one_hot(arange(3), 2), "one_hot: id 2 is out of range; it must be from 0 to 1");
    CHECK_THROWS_WITH(arange(0, 1, 0), "arange: cannot count from 0 to 1 in steps of 0");
    CHECK_THROWS_AS(masked_fill(x[0], x, 1), Error);
    CHECK_THROWS_AS(var(x, {}), Error);
    CHECK_THROWS_AS(accuracy(Tensor::zeros({2, 1}), Tensor::ids({0, 0})), Error);
    CHECK_THROWS_AS(pad(x, {1, -1}), Error);
    CHECK_THROWS_AS(flatten(x, 1, 0), Error);
}

TEST_CASE("+= leaves other handles alone, and changes a parameter only under NoGrad") {
    const Tensor x = doubles({1, 2});
    Tensor y = x;
    y += 1;
    CHECK(x.to_vector() == std::vector<double>{1, 2});

    const Linear layer(Scope(), 1, 1, {.initializer = init::constant(3)});
    Tensor weight = layer.weight;
    CHECK_THROWS_AS(weight -= 1, Error);
    const NoGrad no_grad;
    weight -= 1;
    CHECK(layer.weight.item() == 2);
    for (Tensor other : {layer.weight[0], layer.weight.detach(), layer.weight.grad()})
        CHECK_THROWS_WITH(other *= 0, mentions("x.assign"));
}

TEST_CASE("accuracy is the mean of a comparison, and shapes print") {
    const Tensor scores = Tensor::from({1, 0, 0, 1, 1, 0, 1, 0}, {4, 2}), targets = Tensor::ids({0, 1, 1, 0});
    CHECK(mean(equal(argmax(scores), targets)).item() == 0.75);
    CHECK(accuracy(scores, targets) == 0.75);
    CHECK_THROWS_AS(accuracy(scores, unsqueeze(targets, 1)), Error);

    std::ostringstream text;
    text << scores.shape() << fmt::format(" {:>4}", Shape());
    CHECK(text.str() == "[4, 2]   []");
}
