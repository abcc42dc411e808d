#include "data/corpus.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <new>
#include <utility>

#include "data/builtin.hpp"
#include "data/lines.hpp"
#include "data/reading/dialect.hpp"
#include "data/reading/names.hpp"
#include "data/reading/readers.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

constexpr std::string_view builtin_prefix = "builtin:";

// A tab, or anything that some program takes for the end of a line.
bool breaks_lines(char32_t c) {
    return c == 0 || (c < U' ' && is_space(c)) || c == 0x85 || c == 0x2028 || c == 0x2029;
}

// The sentence on one line, so that pairs can be written out again without shifting.
std::string tidy(std::string_view text, const ReadOptions& options) {
    std::string line;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < text.size();) {
        const std::size_t start = i;
        if (!breaks_lines(next_code_point(text, i))) continue;
        line.append(text, copied, start - copied) += ' ';
        copied = i;
    }
    line.append(text, copied);
    return options.compose_accents ? compose_accents(trim(line)) : std::string(trim(line));
}

// A whole file, with "\n" after every line. A pipe could not be read again once its format is known.
struct File {
    std::string name{}, text{};
    std::int64_t lines{};
};

File read_file(const std::string& path) {
    LineReader reader(path);
    const auto check_limits = [&](std::size_t bytes) {
        if (bytes <= max_corpus_bytes && reader.line_number() <= max_corpus_lines) return;
        throw Error("{}: more than the limit of {} lines or {} bytes; take a part of it with `head`",
                    reader.name(), max_corpus_lines, max_corpus_bytes);
    };
    if (std::filesystem::is_regular_file(path)) check_limits(std::filesystem::file_size(path));
    std::string text;
    while (const std::optional<std::string> line = reader.next()) {
        check_limits(text.size() + line->size());
        text.append(*line) += '\n';
    }
    return {.name = reader.name(), .text = std::move(text), .lines = reader.line_number()};
}

Corpus read_builtin(const std::string& name) {
    Corpus corpus{.name = name};
    for (AlignedPair& pair : builtin_corpus(name.substr(builtin_prefix.size()))) {
        corpus.pairs.push_back({std::move(pair.source), std::move(pair.target)});
        corpus.lines.push_back(std::ssize(corpus.pairs));
        corpus.alignments.push_back(std::move(pair.links));
    }
    return corpus;
}

// Lines pair up by number before anything is dropped.
Corpus read_parallel(const File& sources, const File& targets, const ReadOptions& options) {
    Corpus corpus{.name = sources.name + " and " + targets.name};
    std::string_view source_text = sources.text, target_text = targets.text;
    bool at_top = options.header != Header::absent;
    for (std::int64_t line = 1; line <= std::min(sources.lines, targets.lines); ++line) {
        const std::string_view source = trim(detail::take_line(source_text));
        const std::string_view target = trim(detail::take_line(target_text));
        if ((!source.empty() || !target.empty()) && std::exchange(at_top, false)) {
            const detail::Names names{std::string(source), std::string(target)};
            if (options.header == Header::present || detail::is_header(names)) {
                corpus.notes.push_back(detail::header_note(line, names, {options}));
                continue;
            }
        }
        detail::add_pair(source, target, line, options, corpus);
    }
    if (!trim(source_text).empty() || !trim(target_text).empty()) {  // spare empty lines do no harm
        throw Error("{} has {} lines but {} has {}; parallel files must match line for line", sources.name,
                    sources.lines, targets.name, targets.lines);
    }
    return corpus;
}

bool is_json(std::string_view text, const std::string& path) {
    const std::string extension = detail::extension_of(path);
    if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") return true;
    const std::string_view first = trim(text.substr(0, text.find('\n')));
    const bool opens = first.starts_with('{') || first.starts_with("[{");
    return first == "[" || first == "{" || (opens && first.find("\":") != std::string_view::npos);
}

Corpus read_table(const File& file, const ReadOptions& options) {
    Corpus corpus{.name = file.name};
    const std::string_view content = trim(file.text);
    if (content.empty()) return corpus;

    const bool automatic = options.format == TableFormat::automatic;
    if (options.format == TableFormat::jsonl || (automatic && is_json(content, file.name))) {
        detail::read_json_lines(file.text, options, corpus);
    } else {
        detail::read_delimited(file.text, {options}, corpus);
    }
    return corpus;
}

Corpus read_any(const std::vector<std::string>& names, const ReadOptions& options) try {
    if (names[0].starts_with(builtin_prefix) && names.size() == 1) return read_builtin(names[0]);
    if (names == std::vector<std::string>{"-", "-"})
        throw Error("only one side can come from standard input");
    const File first = read_file(names[0]);
    return names.size() == 1 ? read_table(first, options)
                             : read_parallel(first, read_file(names[1]), options);
} catch (const std::bad_alloc&) {
    throw Error("{}: the corpus does not fit in memory; take a part of it with `head`",
                fmt::join(names, " and "));
}

}  // namespace

std::string_view detail::take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    return line;
}

void detail::add_pair(std::string_view source, std::string_view target, std::int64_t line,
                      const ReadOptions& options, Corpus& corpus) {
    SentencePair pair{tidy(source, options), tidy(target, options)};
    if (options.keep_empty || (!pair.source.empty() && !pair.target.empty())) {
        corpus.pairs.push_back(std::move(pair));
        corpus.lines.push_back(line);
    } else if (!pair.target.empty()) {
        ++corpus.dropped.empty_source;
    } else if (!pair.source.empty()) {
        ++corpus.dropped.empty_target;
    } else {
        ++corpus.dropped.empty_row;
    }
}

TableFormat parse_table_format(std::string_view name) {
    const std::string lower = to_lower(name);
    if (lower == "auto") return TableFormat::automatic;
    if (lower == "tsv") return TableFormat::tsv;
    if (lower == "quoted-tsv") return TableFormat::quoted_tsv;
    if (lower == "csv") return TableFormat::csv;
    if (lower == "semicolon-csv") return TableFormat::semicolon_csv;
    if (lower == "jsonl") return TableFormat::jsonl;
    throw Error("--format: \"{}\" is not one of auto, tsv, quoted-tsv, csv, semicolon-csv and jsonl", name);
}

Corpus read_corpus(const std::vector<std::string>& names, const ReadOptions& options) {
    if (names.empty() || names.size() > 2) {
        throw Error(
            "a corpus is two parallel files, one table, or builtin:train, builtin:valid or builtin:test; "
            "got {} names",
            names.size());
    }
    if (!options.columns.empty() && options.columns.size() != 2) {
        throw Error("--columns takes two columns, source then target, such as en,fr or 2,1; got {}",
                    options.columns.size());
    }
    Corpus corpus = read_any(names, options);
    if (!options.columns.empty() && (names.size() == 2 || names[0].starts_with(builtin_prefix))) {
        corpus.notes.emplace_back("--columns was ignored, since it applies only to a table");
    }
    if (corpus.pairs.empty()) {
        const std::int64_t halves = corpus.dropped.empty_source + corpus.dropped.empty_target;
        throw Error("{}: the corpus is empty: {}", corpus.name,
                    halves > 0 ? "every pair has an empty side" : "it holds no sentence pairs");
    }
    return corpus;
}

}  // namespace heed
