// Attention: given a state, a weighted average of a sequence's annotations.
//
// BahdanauAttention is the reference form. `heed train` and `heed translate` run nn/fused/attention.cpp in
// its place, so give them --reference to see the effect of an edit here.
#pragma once

#include <functional>
#include <memory>

#include "nn/linear.hpp"
#include "nn/recurrent.hpp"

namespace heed {

// What is computed once for a sentence and read at every step.
struct Memory {
    Tensor annotations{};  // h_j: [source, batch, features]
    Tensor keys{};         // U_a h_j + b: [source, batch, alignment]
    Tensor mask{};         // [source, batch], 0 at padding
};

struct [[nodiscard]] Attended {
    Tensor context;   // c_i: [batch, features]
    Tensor weights;   // a_ij: [source, batch]; each sentence's sum to 1, and are 0 at padding
    State carried{};  // handed to the next step's attend()
};

struct AttentionSizes {
    Index state;
    Index annotation;
    Index alignment;
};

// For an attention of your own, write keys() and attend(), and start() if it remembers earlier steps.
class Attention : public Module {
public:
    explicit Attention(const Scope& scope) : Module(scope) { scope.hook_points({"weights", "context"}); }

    // Without a mask, every position is real.
    Memory prepare(const Tensor& annotations, const Tensor& mask = {}) const;

    // One step on its own. `state` is [batch, features].
    Attended operator()(const Tensor& state, const Memory& memory) const {
        return attend(state, memory, start(memory));
    }
    Attended operator()(const Tensor& state, const Tensor& annotations, const Tensor& mask = {}) const {
        return (*this)(state, prepare(annotations, mask));
    }

    virtual Tensor keys(const Tensor& annotations) const = 0;
    virtual State start(const Memory& /*memory*/) const { return {}; }
    virtual Attended attend(const Tensor& state, const Memory& memory, const State& carried) const = 0;

protected:
    // The function below, with this layer's hooks.
    Attended weigh(const Tensor& energies, const Memory& memory) const;
};

// The part that all attentions share: from energies [source, batch] to weights and a context.
Attended weigh(const Tensor& energies, const Memory& memory);

// Additive attention: section 3.1 and appendix A.1.2 of the paper.
class BahdanauAttention : public Attention {
public:
    BahdanauAttention(const Scope& scope, const AttentionSizes& sizes);

    Tensor keys(const Tensor& annotations) const override { return key(annotations); }
    Attended attend(const Tensor& state, const Memory& memory, const State& carried) const override;

    Linear query;   // W_a
    Linear key;     // U_a and b
    Linear energy;  // v
};

using AttentionFactory = std::function<std::unique_ptr<Attention>(const Scope&, const AttentionSizes&)>;

// make_attention<BahdanauAttention> is an AttentionFactory.
template <typename SomeAttention>
std::unique_ptr<Attention> make_attention(const Scope& scope, const AttentionSizes& sizes) {
    return std::make_unique<SomeAttention>(scope, sizes);
}

}  // namespace heed
