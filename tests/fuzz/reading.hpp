// What the fuzzers of corpus files share: whatever the bytes, a reader gives sound pairs or refuses.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "autograd/error.hpp"
#include "data/corpus.hpp"
#include "data/sentences.hpp"
#include "data/unicode.hpp"
#include "tests/scratch.hpp"

inline void require(bool condition) {
    if (!condition) std::abort();
}

inline std::string saved(const std::string& name, const std::string& bytes) {
    static const Scratch scratch;
    return scratch.write(name, bytes);
}

// Whatever was read can be written out again, a pair to a line, without shifting.
inline std::optional<heed::Corpus> read_checked(const std::vector<std::string>& names,
                                                const heed::ReadOptions& options = {}) try {
    heed::Corpus corpus = heed::read_corpus(names, options);
    require(!corpus.pairs.empty() && corpus.lines.size() == corpus.pairs.size());
    for (std::size_t i = 0; i < corpus.pairs.size(); ++i) {
        require(i == 0 || corpus.lines[i - 1] <= corpus.lines[i]);
        for (const std::string& side : {corpus.pairs[i].source, corpus.pairs[i].target}) {
            require(options.keep_empty || !side.empty());
            require(heed::find_invalid_utf8(side) == std::string::npos && heed::trim(side) == side);
            require(side.find_first_of("\t\n\r\f") == std::string::npos);
        }
    }
    return corpus;
} catch (const heed::Error& error) {
    require(heed::find_invalid_utf8(error.what()) ==
            std::string::npos);  // refusing is right; crashing is not
    return std::nullopt;
}

// `heed translate` and `heed bleu` must find the same sentences in a marked-up file.
inline void read_source_both_ways(const std::string& path) try {
    std::vector<std::string> notes;
    const std::size_t count = heed::read_sentences(path, heed::Side::source, notes)[0].size();
    heed::SourceReader reader(path);
    while (reader.next()) require(reader.line_number() > 0);
    require(std::cmp_equal(reader.count(), count));
} catch (const heed::Error& error) {
    require(heed::find_invalid_utf8(error.what()) == std::string::npos);
}
