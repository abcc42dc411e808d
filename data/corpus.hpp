// Reads sentence pairs from the files that people have. docs/data-formats.md gives the rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/pair.hpp"

namespace heed {

// For each file, once unzipped. A corpus is held in memory.
inline constexpr std::int64_t max_corpus_lines = 50'000'000;
inline constexpr std::size_t max_corpus_bytes = 8'000'000'000;

enum class Header { automatic, present, absent };
enum class TableFormat { automatic, tsv, quoted_tsv, csv, semicolon_csv, jsonl };

// The values of --format, in the same order: "auto", "tsv", "quoted-tsv" and so on.
std::vector<std::string> table_format_names();
TableFormat parse_table_format(std::string_view name);

struct ReadOptions {
    Header header{Header::automatic};
    std::vector<std::string> columns{};  // none, or the source's and the target's: a name, or a number from 1
    TableFormat format{TableFormat::automatic};
    bool keep_empty{false};      // pairs with an empty side and empty rows keep their place in `pairs`
    bool compose_accents{true};  // Unicode normal form C
    int revision{1};             // of the rules; a paused run resumes under those that it began with
};

// How many rows or lines were left out, by reason.
struct Dropped {
    std::int64_t empty_source{};
    std::int64_t empty_target{};
    std::int64_t empty_row{};  // both sides empty
    std::int64_t total() const { return empty_source + empty_target + empty_row; }
};

struct Corpus {
    std::string name{};                   // for messages: "train.en and train.fr"
    std::vector<SentencePair> pairs{};    // trimmed; tabs and line breaks inside a sentence become spaces
    std::vector<std::int64_t> lines{};    // where each pair starts in its file, from 1
    std::vector<Alignment> alignments{};  // one for each pair of the built-in corpus, otherwise none
    Dropped dropped{};
    std::vector<std::string>
        notes{};  // what the reader decided, to show to the user: "line 1 is a header..."
};

// `names` is two parallel files, one file that holds both sides, or builtin:train, builtin:valid or
// builtin:test. A corpus without a single pair is an error.
// Corpora read with the same `direction`, at first empty, have the source and target languages of the first.
Corpus read_corpus(const std::vector<std::string>& names, const ReadOptions& options = {},
                   std::vector<std::string>* direction = nullptr);

}  // namespace heed
