#include "data/corpus.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <new>
#include <utility>

#include "autograd/runtime/require.hpp"
#include "data/builtin.hpp"
#include "data/reading/forms.hpp"
#include "data/reading/messages.hpp"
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

using detail::FileForm;
using detail::Names;
using detail::Text;

// Each function that reads returns the names of the source and the target, where those are known.
Names read_builtin(const std::string& name, Corpus& corpus) {
    corpus.name = name;
    for (AlignedPair& pair : builtin_corpus(name.substr(builtin_prefix.size()))) {
        corpus.pairs.push_back({std::move(pair.source), std::move(pair.target)});
        corpus.lines.push_back(std::ssize(corpus.pairs));
        corpus.alignments.push_back(std::move(pair.links));
    }
    return {"en", "fr"};
}

// Removes the first sentence and returns it, or "" if none is left.
std::string take_sentence(Text& text) {
    if (text.sentences.empty()) return "";
    std::string sentence(trim(text.sentences.front()));
    text.sentences.pop_front();
    return sentence;
}

// Lines pair up by number before anything is dropped.
Names pair_up(Text sources, Text targets, const ReadOptions& options, Corpus& corpus) {
    if (options.revision > 0) targets.follow(sources.ids);
    const bool plain = sources.is_plain() && targets.is_plain();
    const std::int64_t source_count = sources.count(), target_count = targets.count();
    Names languages = sources.language.empty() ? detail::differences(sources.name, targets.name)
                                               : Names{sources.language, targets.language};
    corpus.pairs.reserve(source_count);
    corpus.lines.reserve(source_count);
    bool at_top = plain && options.header != Header::absent;
    for (std::int64_t i = 0; i < std::max(source_count, target_count); ++i) {
        const Names row{take_sentence(sources), take_sentence(targets)};
        const bool filled = !row[0].empty() || !row[1].empty();
        if (i >= std::min(source_count, target_count)) {
            if (!filled) continue;  // spare empty lines do no harm
            throw Error("{} has {} {} but {} has {}; parallel files must match line for line", sources.name,
                        source_count, plain ? "lines" : "sentences", targets.name, target_count);
        }
        if (filled && std::exchange(at_top, false)) {
            const bool above_sentence =
                sources.count() > 0 && sources.sentences[0].find_first_of(".!?") != std::string::npos;
            if (options.header == Header::present || detail::is_header(row) ||
                (above_sentence && detail::may_name_languages(row))) {
                corpus.notes.push_back(detail::header_note(i + 1, row, {options}));
                languages = row;
                continue;
            }
        }
        detail::add_pair(row[0], row[1], sources.line_of(i), options, corpus);
    }
    return languages;
}

// The files give a table, or two sides: from markup, from an archive, or one from each file.
Names read_files(const Names& paths, const detail::TableOptions& options, Corpus& corpus) {
    std::vector<detail::Input> inputs;
    for (const std::string& path : paths) {
        std::vector<detail::Input> files = detail::open_files(path, options, corpus.notes);
        if (files.size() + paths.size() > 3) throw Error("{} is a whole corpus; give it alone", path);
        corpus.name += (inputs.empty() ? "" : " and ") + (files.size() == 1 ? files[0].name() : path);
        for (detail::Input& file : files) inputs.push_back(std::move(file));
    }
    const bool told = options.format != TableFormat::automatic && options.format != TableFormat::jsonl;
    const FileForm form = told ? FileForm::plain : detail::form_of(inputs[0]);
    if (inputs.size() == 1 && form == FileForm::json_array)
        return detail::read_json_array(detail::read_whole(std::move(inputs[0])), options, corpus);
    if (inputs.size() == 1 && form == FileForm::plain) {
        const std::string text = detail::read_joined_lines(std::move(inputs[0]));
        if (trim(text).empty()) return {};
        const bool json =
            options.format == TableFormat::jsonl || (!told && detail::is_json(text, corpus.name));
        return json ? detail::read_json_lines(text, options, corpus)
                    : detail::read_delimited(text, options, corpus);
    }
    std::vector<Text> texts = detail::read_texts(std::move(inputs), options, corpus.notes);
    if (texts.size() < 2 || texts[0].side != Side::source)
        throw Error("{}: it holds only one side of a corpus; name the other side's file too", corpus.name);
    return pair_up(std::move(texts[0]), std::move(texts[1]), options, corpus);
}

Names read_any(const Names& names, const detail::TableOptions& options, Corpus& corpus) try {
    if (names[0].starts_with(builtin_prefix) && names.size() == 1) return read_builtin(names[0], corpus);
    if (names == std::vector<std::string>{"-", "-"})
        throw Error("only one side can come from standard input");
    for (const std::string& path : names) {
        std::error_code missing;
        if (std::filesystem::is_regular_file(path, missing))
            detail::check_size(path, 0, std::filesystem::file_size(path));
    }
    return read_files(names, options, corpus);
} catch (const std::bad_alloc&) {
    throw Error("{}: the corpus does not fit in memory; take a part of it with `head`",
                fmt::join(names, " and "));
}

}  // namespace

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

Names table_format_names() { return {"auto", "tsv", "quoted-tsv", "csv", "semicolon-csv", "jsonl"}; }

TableFormat parse_table_format(std::string_view name) {
    const Names names = table_format_names();
    detail::require_one_of("--format", to_lower(name), names);
    return static_cast<TableFormat>(std::ranges::find(names, to_lower(name)) - names.begin());
}

Corpus read_corpus(const std::vector<std::string>& names, const ReadOptions& options, Names* direction) {
    return detail::read_pairs(names, {options}, direction);
}

Corpus detail::read_pairs(const Names& names, const TableOptions& options, Names* direction) {
    if (names.empty() || names.size() > 2) {
        throw Error(
            "a corpus is two parallel files, one table, TMX file or archive, or "
            "builtin:train, builtin:valid or builtin:test; got {} names",
            names.size());
    }
    if (!options.columns.empty() && options.columns.size() != 2) {
        throw Error("--columns takes two columns, source then target, such as en,fr or 2,1; got {}",
                    options.columns.size());
    }
    // These sides have no numbers, so 2,1 may be meant for them or for another corpus of the same command.
    const bool unnumbered = names.size() == 2 || names[0].starts_with(builtin_prefix);
    if (options.revision > 0 && unnumbered && options.columns == Names{"2", "1"})
        throw Error("--columns 2,1 does not apply to {}; name the languages, as in fr,en", names[0]);
    Corpus corpus;
    Names languages = read_any(names, options, corpus);
    const Names& wanted = direction != nullptr && !direction->empty() ? *direction : options.columns;
    if (options.revision > 0 && detail::is_reversed(wanted, languages, corpus.name)) {
        for (SentencePair& pair : corpus.pairs) std::swap(pair.source, pair.target);
        std::swap(corpus.dropped.empty_source, corpus.dropped.empty_target);
        std::swap(languages[0], languages[1]);
        corpus.alignments.clear();
        corpus.notes.push_back("the sides were swapped, so the source is " + detail::excerpt(languages[0]));
    }
    if (direction != nullptr && direction->empty()) *direction = languages;
    if (corpus.pairs.empty()) {
        const std::int64_t halves = corpus.dropped.empty_source + corpus.dropped.empty_target;
        throw Error("{}: the corpus is empty: {}", corpus.name,
                    halves > 0 ? "every pair has an empty side" : "it holds no sentence pairs");
    }
    return corpus;
}

}  // namespace heed
