// Translators by name, as a model file or a command line gives them. optim/registry.hpp has the optimizers.
// Register your own at the start of main, before any thread is started.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/translator.hpp"
#include "optim/registry.hpp"

namespace heed {

// The reference form is the paper's equations, one to a line. The fused form has the same parameters and
// computes the same values, faster.
enum class Form { reference, fused };

using TranslatorFactory = std::function<std::unique_ptr<Translator>(const Scope&, const ModelConfig&)>;

// make_model<RNNsearch> is a TranslatorFactory.
template <typename SomeTranslator>
std::unique_ptr<Translator> make_model(const Scope& scope, const ModelConfig& config) {
    return std::make_unique<SomeTranslator>(scope, config);
}

// A name that is taken is an error, except that yours replaces the built-in "transformer".
void register_translator(const std::string& name, TranslatorFactory reference,
                         TranslatorFactory fused = nullptr);
std::vector<std::string> translator_names();
bool has_fused_form(const std::string& name);

// The model that config.model names. One without a fused form comes in its reference form.
std::unique_ptr<Translator> make_translator(const ModelConfig& config, Form form = Form::reference,
                                            const Scope& scope = Scope());

// Appendix B.1 of the paper: W_a and U_a normal with deviation 0.001, v and biases zero, other weights
// normal with deviation 0.01. Recurrent matrices stay orthogonal, and gains called norm.weight stay 1.
void initialize_as_in_paper(const Module& model, std::uint64_t seed);

namespace detail {
bool is_built_in_transformer(const std::string& name);  // false once a program has registered its own
}  // namespace detail

}  // namespace heed
