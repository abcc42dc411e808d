// What every check works on: a kind of model, one batch of random sentences, and ways to compare results.
#pragma once

#include "models/check_module.hpp"

namespace heed::detail {

// Any module, with a loss.
struct AnySubject {
    // As training would begin with it.
    ModuleUnderCheck new_module(DType dtype = DType::float32) const;

    // A new one with noise added to every weight, so that no weight of 0 or 1 hides what lies behind it.
    // It is in evaluation mode.
    ModuleUnderCheck shaken_module(DType dtype) const;

    // One made from copies of another's parameters, as load_model makes it.
    ModuleUnderCheck loaded_module(const Module& saved) const;

    // Whether `precision` explains the difference between two results.
    bool agree(const Tensor& a, const Tensor& b) const;

    ModuleMaker make_module;
    std::uint64_t seed;
    Random random{seed, {0}};
    DType precision = DType::float64;  // the best that the module runs in
    Index gate_rows = 0;               // a recurrent cell's size, if it is known
    std::vector<std::string> notes{};
};

void shake(Module& module, std::uint64_t seed);
Scope scope_with_copies(const Module& saved);

// A translator. Its AnySubject's loss is that of `batch`.
struct Subject : AnySubject {
    Subject(TranslatorFactory make, ModelConfig sizes, std::uint64_t first_seed);

    // Like AnySubject's.
    std::unique_ptr<Translator> new_model(DType dtype = DType::float32) const;
    std::unique_ptr<Translator> shaken_model(DType dtype) const;
    std::unique_ptr<Translator> loaded_model(const TranslatorFactory& make, const Translator& saved) const;

    // Any word but a reserved one, and not `other` if there is a choice.
    TokenId source_word(TokenId other = padding_id);
    TokenId target_word(TokenId other = padding_id);

    TranslatorFactory factory, reference;  // the second only if the first is a fused form
    ModelConfig config;
    std::vector<Example> examples;  // of different lengths; the first is the longest on both sides
    Batch batch;
    std::shared_ptr<const Translator> model;  // shaken, and float64 if it can be; or trained
};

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
