// How well a model translates a test set. docs/evaluation.md explains each measure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/alignment_error.hpp"
#include "data/bootstrap.hpp"
#include "models/alignment.hpp"
#include "models/unknown_words.hpp"

namespace heed {

struct EvaluationOptions {
    SearchOptions search{};
    BleuOptions bleu{};  // a model that lower-cases is scored in lower case whatever this says
    bool replace_unknown = false;
    Dictionary dictionary{};            // for replace_unknown
    std::vector<GoldAlignment> gold{};  // none, or one for each pair
    Units gold_units = Units::words;
    // What an error calls pair i.
    std::function<std::string(std::size_t)> place = [](std::size_t i) {
        return fmt::format("pair {}", i + 1);
    };
};

// So many out of so many.
struct Share {
    Index count = 0, total = 0;
    double fraction() const { return total == 0 ? 0 : static_cast<double>(count) / total; }
};

struct LengthBucket {
    std::string label{};  // "1-10", "11-20", ..., "51-60", "61+"
    Index sentences = 0;
    double bleu = 0;
};

struct AlignmentError {
    double attention = 0;  // of strongest_links, with the model made to write the reference
    double diagonal = 0;   // of diagonal_alignment, which needs no model
};

struct Evaluation {
    std::vector<std::string> translations{};
    std::vector<BleuStatistics> statistics{};  // of each translation

    BleuScore bleu{};
    ConfidenceInterval interval{};
    double chrf = 0;
    std::string bleu_signature{}, chrf_signature{};
    double perplexity = 0;  // of the references, for each token, </s> included
    std::vector<LengthBucket> by_length{};

    // The second column of the paper's Table 1: the pairs with no unknown word in source or reference.
    Index sentences_without_unknown = 0;
    std::optional<double> bleu_without_unknown{};

    // Unknown tokens among all. Those of the translations are counted before any replacement.
    Share unknown_in_sources{}, unknown_in_references{}, unknown_in_translations{};

    std::optional<AlignmentError> alignment_error{};  // given gold links and a model with attention
    std::vector<std::size_t> cut_short{};             // the pairs whose translation reached the length limit
};

// Translates each source once, and scores each reference once.
Evaluation evaluate(const TranslationModel& model, const std::vector<SentencePair>& pairs,
                    const EvaluationOptions& options = {});

// The paper's Figure 2, from each sentence's statistics and source length. Ends at the last bucket in use.
std::vector<LengthBucket> bleu_by_length(const std::vector<BleuStatistics>& statistics,
                                         const std::vector<Index>& lengths);
std::vector<Index> source_lengths(const Codec& codec, const std::vector<SentencePair>& pairs);  // in words

// How many names and numbers reach the translations. A name or number is a word with a capital or a digit
// that stands unchanged in both source and reference. Those that occur in `seen`, the training pairs, are
// left out. No vocabulary takes part, so every model is asked for the same words.
Share names_kept(const std::vector<SentencePair>& pairs, const std::vector<std::string>& translations,
                 const std::vector<SentencePair>& seen = {});

}  // namespace heed
