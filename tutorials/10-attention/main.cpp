// Chapter 10: attention on numbers small enough to check by hand, then on random ones, then learned.
#include <fmt/ranges.h>

#include <cmath>

#include "tutorials/10-attention/attention.hpp"
#include "tutorials/10-attention/by_hand.hpp"
#include "tutorials/10-attention/lookup.hpp"
#include "viz/plot.hpp"

namespace book {
namespace {

std::string row(const Tensor& x) { return fmt::format("{:7.3f}", fmt::join(x.to_vector(), "")); }

bool agree(const Tensor& a, const Tensor& b) {
    return a.shape() == b.shape() && max(abs(a - b)).item() < 1e-9;
}

// Returns the weights.
Tensor print_one_look(const ByHand& example, const Tensor& s) {
    const Memory memory = example.memory();
    const Tensor sums = example.attention.query(s) + memory.keys;
    const Tensor energies = example.attention.energies(s, memory);
    const Attended seen = example.attention(s, memory);
    fmt::print("          q + k_j         tanh       e_j    exp  weight\n");
    for (Index j = 0; j < 3; ++j) {
        fmt::print("{:6}{}{}{}{} {}\n", example.words[j], row(sums[j]), row(tanh(sums[j])), row(energies[j]),
                   row(exp(energies[j])), row(seen.weights[j]));
    }
    fmt::print("context {}\n", row(seen.context));
    return seen.weights;
}

void look_by_hand(const ByHand& example) {
    section("Wanting a noun");
    const Tensor for_noun = print_one_look(example, example.wants_noun);
    section("Wanting an adjective");
    const Tensor for_adjective = print_one_look(example, example.wants_adjective);
    claim(for_noun[2].item() > 0.85 && for_adjective[1].item() > 0.85,
          "the state decides which word is read");

    section("Without tanh");
    const auto linear_weights = [&](std::string_view name, const Tensor& s) {
        const Tensor energies = example.attention.energy(example.attention.query(s) + example.memory().keys);
        fmt::print("{:11} energies{}   weights{}\n", name, row(energies), row(softmax(energies, 0)));
        return softmax(energies, 0);
    };
    const Tensor first = linear_weights("s = (1, 0)", example.wants_noun);
    const Tensor second = linear_weights("s = (0, 1)", example.wants_adjective);
    const Tensor third = linear_weights("s = (3, 0)", 3 * example.wants_noun);
    claim(agree(first, second) && agree(first, third), "without tanh the state makes no difference");
}

// The decoder looks for a noun, but the loss wants the adjective: L = |c - h_black|^2 / 2.
struct Correction {
    Tensor weights, context_gradient, energy_gradients;
};

Correction correct(const ByHand& example, double sharpness) {
    const Tensor energies =
        (sharpness * example.attention.energies(example.wants_noun, example.memory())).with_grad();
    const Tensor weights = softmax(energies, 0);
    const Tensor miss = average(weights, example.annotations) - example.annotations[1];
    sum(miss * miss / 2).backward();
    return {weights.detach(), miss.detach(), energies.grad()};
}

void learn_by_hand(const Chapter& chapter, const ByHand& example) {
    section("Where should it have looked?");
    const auto [weights, context_gradient, energy_gradients] = correct(example, 1);
    const Tensor weight_gradients = sum(context_gradient * example.annotations, -1);
    const Tensor excess = weight_gradients - sum(weights * weight_gradients);
    fmt::print("gradient of c {}\n\n       weight  its gradient  minus mean  times weight  backward()\n",
               row(context_gradient));
    for (Index j = 0; j < 3; ++j) {
        fmt::print("{:6}{}{:>14}{:>12}{:>14}{:>12}\n", example.words[j], row(weights[j]),
                   row(weight_gradients[j]), row(excess[j]), row(weights[j] * excess[j]),
                   row(energy_gradients[j]));
    }
    claim(agree(weights * excess, energy_gradients), "the formula gives the engine's gradient");

    Series weight{.name = "weight on \"cats\""},
        pull{.name = "pull towards \"black\" (minus its energy's gradient)"};
    for (int tenths = 0; tenths <= 40; ++tenths) {
        const Correction correction = correct(example, tenths / 10.0);
        weight.x.push_back(tenths / 10.0);
        weight.y.push_back(correction.weights[2].item());
        pull.y.push_back(-correction.energy_gradients[1].item());
    }
    pull.x = weight.x;
    chapter.save("sharpness.svg", svg_plot({.title = "The harder the choice, the less can be learned from it",
                                            .x = {.label = "factor on all the energies"},
                                            .y = {.min = 0, .max = 1},
                                            .series = {weight, pull}}));
}

void mask_by_hand(const ByHand& example) {
    section("Four ways to treat padding");
    const Tensor padded = concatenate({example.annotations, Tensor::zeros({2, 1, 3}, DType::float64)}, 0);
    const Tensor mask = numbers({1, 1, 1, 0, 0}, {5, 1});
    const Tensor e = example.attention.energies(example.wants_noun, example.attention.prepare(padded, mask));
    const auto print = [](std::string_view name, const Tensor& weights) {
        fmt::print("{:22}{} {}\n", name, row(weights), row(sum(weights)));
    };
    fmt::print("{:22}    the  black   cats  <pad>  <pad>     sum\n", "");
    print("to_weights(e, mask)", to_weights(e, mask));
    print("softmax(e)", softmax(e, 0));
    print("softmax(e * mask)", softmax(e * mask, 0));
    print("softmax(e) * mask", softmax(e, 0) * mask);
    claim(agree(slice(to_weights(e, mask), 0, 0, 3),
                example.attention(example.wants_noun, example.memory()).weights),
          "with the mask before the softmax, padding changes nothing");

    section("The wrong axis");
    print("softmax over batch", softmax(e, 1));
}

// Every [s ; h_j] through one layer, whose matrix is W_a and U_a side by side.
Tensor concatenated_energies(const AdditiveAttention& attention, const Tensor& s, const Tensor& h) {
    const Tensor copies = broadcast_to(s, {h.size(0), s.size(0), s.size(1)});  // [source, batch, n]
    const Tensor pairs = concatenate({copies, h});  // [source, batch, n + features]
    const Tensor W = concatenate({attention.query.weight, attention.key.weight});  // [n', n + features]
    return squeeze(attention.energy(tanh(linear(pairs, W, attention.key.bias))), -1);
}

struct Derived {
    Tensor s, h, v;
};

// From the gradient of the context to those of the state, the annotations and v_a.
Derived derive(const AdditiveAttention& attention, const Tensor& s, const Memory& memory,
               const Tensor& c_bar) {
    // [derive]
    const Tensor h = memory.annotations;                               // [source, batch, features]
    const Tensor alpha = unsqueeze(attention(s, memory).weights, -1);  // [source, batch, 1]
    const Tensor u = tanh(attention.query(s) + memory.keys);           // [source, batch, n']

    const Tensor alpha_bar = sum(c_bar * h, -1, /*keep_axis=*/true);
    const Tensor e_bar = alpha * (alpha_bar - sum(alpha * alpha_bar, 0));
    const Tensor k_bar = e_bar * attention.energy.weight * (1 - u * u);
    const Tensor v_bar = sum(sum(e_bar * u, 0), 0, /*keep_axis=*/true);
    const Tensor s_bar = matmul(sum(k_bar, 0), attention.query.weight);
    const Tensor h_bar = alpha * c_bar + matmul(k_bar, attention.key.weight);
    // [/derive]
    return {.s = s_bar, .h = h_bar, .v = v_bar};
}

// Every size differs from every other, so that a wrong axis cannot pass.
void check_on_random_numbers() {
    constexpr Index source = 5, batch = 2, n = 3, features = 6, alignment = 4;
    Random random(1);
    const Tensor s = Tensor::normal({batch, n}, random, DType::float64).with_grad();
    const Tensor h = Tensor::normal({source, batch, features}, random, DType::float64).with_grad();
    const Tensor c_bar = Tensor::normal({batch, features}, random, DType::float64);
    const Tensor mask = numbers({1, 1, 1, 1, 1, 1, 1, 0, 1, 0}, {source, batch});
    const AdditiveAttention ours(Scope({.dtype = DType::float64}), n, features, alignment);
    const Memory memory = ours.prepare(h, mask);
    const Attended seen = ours(s, memory);

    section("Two forms");
    claim(agree(concatenated_energies(ours, s, h), ours.energies(s, memory)),
          "both forms give the same energies");

    section("All the gradients");
    const Derived derived = derive(ours, s, memory, c_bar);
    sum(seen.context * c_bar).backward();
    claim(agree(derived.s, s.grad()) && agree(derived.h, h.grad()) &&
              agree(derived.v, ours.energy.weight.grad()),
          "the derived gradients of s, h and v_a are the engine's");

    section("Agreement with the library");
    // [library]
    const BahdanauAttention library(Scope({.dtype = DType::float64}),
                                    {.state = n, .annotation = features, .alignment = alignment});
    const Attended theirs = library(s, library.prepare(h, mask));
    // [/library]
    sum(theirs.context * c_bar).backward();
    bool same = agree(seen.weights, theirs.weights) && agree(seen.context, theirs.context);
    for (const auto& [name, tensor] : library.parameters())
        same &= agree(tensor.grad(), ours.parameter(name).grad());
    claim(same, "the weights, the context and every parameter's gradient agree");
}

void run(const Chapter& chapter) {
    const ByHand example;
    look_by_hand(example);
    learn_by_hand(chapter, example);
    mask_by_hand(example);
    check_on_random_numbers();
    play_lookup(chapter);
}

}  // namespace
}  // namespace book

int main(int argc, char** argv) { return book::main(argc, argv, book::run); }
