// The marked-up files of OPUS, WMT and IWSLT. Each reader returns at least one text, or throws.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "data/corpus.hpp"
#include "data/reading/input.hpp"
#include "data/reading/text.hpp"

namespace heed::detail {

inline constexpr std::size_t max_versions = 1000;  // languages, references or systems in one file

// The root element's name, if `head` begins as XML does, in any encoding that expat reads.
std::string xml_root(std::string_view head);

// A TMX file's source and target, or the texts of one of WMT's XML test sets.
std::vector<Text> read_xml(Input input, const ReadOptions& options, std::vector<std::string>& notes);

// <seg> files: WMT's SGML, and the XML of IWSLT and NIST.
std::vector<Text> read_segments(Input input);

// IWSLT's train.tags files are plain lines, with lines of tags at the start of each talk.
Text without_talk_tags(const Text& lines, std::vector<std::string>& notes);

}  // namespace heed::detail
