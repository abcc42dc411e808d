// Sentences with a label each, for a classifier. They are pairs whose target is one token, so all that works
// on pairs works on them: split_corpus, encode_pairs, make_batch and to_metadata.
#pragma once

#include <string>

#include "data/codec.hpp"
#include "data/corpus.hpp"

namespace heed {

inline constexpr std::int64_t max_labels = 10'000;

// A table that read_corpus reads, with the sentence and the label in either order. Labels are lower-cased,
// and their spaces become _. For "builtin:train" and its siblings the task is word order: half of the English
// sentences have two neighbouring words swapped, and the labels are "in_order" and "swapped".
Corpus read_labelled(const std::string& name, const ReadOptions& options = {});

// The source's codec as learn_codecs makes it. The target's has one token for each label, after the reserved
// ids.
Codecs learn_label_codecs(const std::vector<SentencePair>& pairs, const CodecOptions& options = {});

}  // namespace heed
