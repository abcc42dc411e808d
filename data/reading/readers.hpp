// The readers behind read_corpus for a corpus in one file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/corpus.hpp"
#include "data/reading/names.hpp"

namespace heed::detail {

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_key_bytes = 1000;  // with the keys of the objects around it

struct TableOptions : ReadOptions {
    bool has_flags{true};  // --format and --columns apply to a corpus, but not to a word list
    bool labelled{false};  // the target is a label
    std::string advice(const std::string& text) const { return has_flags ? text : ""; }
};

// Each returns the names of the source and the target, if it found any.
// For these two, every line of `text` ends in "\n".
Names read_delimited(std::string_view text, const TableOptions& options, Corpus& corpus);
Names read_json_lines(std::string_view text, const ReadOptions& options, Corpus& corpus);

// Whether a file starts as {"data": [{...}]} does: an object whose only value is an array of objects.
bool is_wrapped_array(std::string head);
Names read_json_array(std::string_view text, const ReadOptions& options, Corpus& corpus);

// As heed::read_corpus does.
Corpus read_pairs(const Names& names, const TableOptions& options, Names* direction = nullptr);

// A table, or lines as people type them: "dog = chien". Lines that begin with "# " are comments.
Corpus read_word_list(const std::string& path);

// Tidies a pair and appends it, or counts it as dropped.
void add_pair(std::string_view source, std::string_view target, std::int64_t line, const ReadOptions& options,
              Corpus& corpus);

}  // namespace heed::detail
