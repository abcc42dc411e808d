// What every check works on, and ways to compare results.
#pragma once

#include "models/check.hpp"

namespace heed::detail {

// A kind of module with a loss. If it is a translator, that is the loss of `batch`.
struct Subject {
    Subject(ModuleMaker maker, std::uint64_t first_seed) : make(std::move(maker)), seed(first_seed) {}
    Subject(TranslatorFactory make_translator, ModelConfig sizes, std::uint64_t first_seed);

    bool is_translator() const { return !examples.empty(); }
    ModuleMaker maker_of(const TranslatorFactory& kind) const;

    // A module as training would begin with it.
    ModuleUnderCheck fresh(DType dtype = DType::float32) const {
        return make(Scope({.seed = seed, .dtype = dtype}));
    }

    // The same in evaluation mode, with noise on every weight, so that no weight of 0 or 1 can hide a fault.
    ModuleUnderCheck shaken(DType dtype) const;

    // Whether rounding in `precision` explains the difference between two results.
    bool agree(const Tensor& a, const Tensor& b) const;

    // Any word but a reserved one, and not `other` if there is a choice.
    TokenId source_word(TokenId other = padding_id);
    TokenId target_word(TokenId other = padding_id);

    ModuleMaker make;  // empty when trained weights are checked
    std::uint64_t seed;
    Random random{seed, {0}};
    DType precision = DType::float64;  // the best that the module runs in
    std::vector<std::string> notes{};

    // The rest is for translators.
    TranslatorFactory factory, reference;  // the second only if the first is a fused form
    ModelConfig config;
    std::vector<Example> examples;  // of different lengths; the first is the longest on both sides
    Batch batch{};
    std::shared_ptr<const Translator> model;  // shaken, in `precision`; or trained
};

// A module in evaluation mode, made from copies of another's parameters, as load_model makes it.
ModuleUnderCheck copy_of(const Module& saved, const ModuleMaker& make);

inline const Translator& translator_in(const ModuleUnderCheck& made) {
    return static_cast<const Translator&>(*made.module);
}

// What step() gives, word by word, with teacher forcing.
struct Decoded {
    Tensor log_probabilities;       // [target, batch, words]
    std::vector<Tensor> attention;  // for each step, as the model gave it
    Tensor loss;                    // summed over the real target tokens
};

// `after_step` runs between the model's calls.
Decoded decode(const Translator& model, const Batch& batch, double label_smoothing = 0,
               const std::function<void()>& after_step = nullptr);

// The largest difference between two elements in the same place; infinite if the shapes differ, or for NaN.
double difference(const Tensor& a, const Tensor& b);
double largest(const Tensor& x);  // in magnitude, among the finite elements

// Tells where in a model an operation stands, by the last parameter used.
class Landmark {
public:
    void pass(const std::vector<Tensor>& inputs);
    std::string layer() const { return parameter_.substr(0, parameter_.rfind('.')); }
    std::string describe(std::string_view operation, const Tensor& result) const;

private:
    std::string parameter_;
};

}  // namespace heed::detail
