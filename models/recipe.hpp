// Recipe: every choice that decides which model a corpus becomes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/codec.hpp"
#include "models/registry.hpp"
#include "models/trainer.hpp"
#include "nn/safetensors.hpp"

namespace heed {

// Which of a corpus's pairs are trained on.
struct PairSelection {
    Index max_length = 50;  // in word tokens, on either side
    bool distinct = false;  // leave out a pair that equals an earlier one
    Index max_pairs = 0;    // the first so many that remain; 0 for all
};

struct Recipe {
    ModelConfig model{};  // its vocabulary sizes come from the corpus
    CodecOptions text{};
    PairSelection pairs{};
    TrainingOptions training{};
    Form form = Form::reference;
    std::string initialization = "default";  // or "paper"
    double average = 0;     // keep the mean of the weights over this last share of the steps; 0: off
    Index valid_every = 0;  // steps between validations, besides one an epoch; 0: a few, if they are cheap

    // A run folder or model file to start from. Its weights, sizes and vocabularies take the place of `text`,
    // `initialization` and all of `model` but the dropout.
    std::filesystem::path initial_model{};
    std::vector<std::string> frozen{};  // prefixes of the parameters that training leaves as they are
    Index sampled_words = 0;            // see Translator::sampled_words
    Index lora = 0;  // if not 0, train only LoRA adapters of this rank, on every Linear of the initial model
};

// For Adam, from an initial model. A preset's rate would undo much of what that model has learnt.
inline constexpr double fine_tuning_rate = 5e-4;
inline constexpr double lora_rate = 4e-3;  // Adapters start at 0, and need larger steps.

// "tiny", "small", "paper" or "transformer". docs/training.md lists their settings.
Recipe preset(const std::string& name);
std::vector<std::string> preset_names();

void validate(const Recipe& recipe);  // throws an Error that names the setting

// How many pairs were left out, by reason.
struct LeftOut {
    Index empty = 0;
    Index too_long = 0;
    Index repeated = 0;
    Index beyond_limit = 0;
};

// Removes the pairs that `selection` leaves out. The others keep their order, and `use` is given their words.
using WordsUser =
    std::function<void(const std::vector<std::string>& source, const std::vector<std::string>& target)>;
LeftOut select_pairs(std::vector<SentencePair>& pairs, const PairSelection& selection,
                     const CodecOptions& text, int threads = 1, const WordsUser& use = {});

namespace detail {
// What must not change when a run resumes, by flag: {"--hidden", "128"}, and so on.
Metadata settings_of(const ModelConfig& config);
Metadata settings_of(const Recipe& recipe);
}  // namespace detail

}  // namespace heed
