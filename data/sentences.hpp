// One language's sentences, from plain lines or from between the tags of a test set or translation memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/lines.hpp"

namespace heed {

// What is wanted of a file that holds several texts, as WMT's XML does. A file with one text gives that one.
enum class Side { source, reference, translation };

// Each text of that side, with its empty sentences: a test set may hold several references.
// What the reader decided is added to `notes`. Test sets read with the same `order` match by document and id.
std::vector<std::vector<std::string>> read_sentences(const std::string& path, Side side,
                                                     std::vector<std::string>& notes,
                                                     std::vector<std::string>* order = nullptr);

// Reads the source as a LineReader does, so plain text is handed over as it arrives.
class SourceReader {
public:
    explicit SourceReader(const std::string& path, bool refuse_table = false);  // waits for the first bytes

    std::optional<std::string> next() { return reader_->next(); }
    bool ready() { return reader_->ready(); }

    const std::string& name() const { return reader_->name(); }
    std::int64_t count() const { return reader_->line_number(); }  // of the sentences read so far
    std::int64_t line_number() const;                              // in the file, of the last of them
    std::string place() const { return fmt::format("{}, line {}", name(), line_number()); }
    const std::vector<std::string>& notes() const { return notes_; }

private:
    std::unique_ptr<LineReader> reader_;
    std::vector<std::int64_t> lines_;  // none for plain text
    std::vector<std::string> notes_;
};

}  // namespace heed
