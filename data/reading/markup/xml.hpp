// XML as a stream of events, through expat, and the two formats that listen to it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/corpus.hpp"
#include "data/reading/text.hpp"

namespace heed::detail {

inline constexpr int max_xml_depth = 100;
inline constexpr std::size_t max_tag_bytes = 1'000'000;  // or comment

struct Element {
    std::string_view name{};
    const char** attributes{};  // name, value, name, value, ..., null
    std::int64_t line{};

    std::string operator[](std::string_view attribute) const;  // empty if it has none
};

class XmlFormat {
public:
    virtual ~XmlFormat() = default;

    virtual void open(const Element& element) = 0;
    // `sentence` is what stood in a <seg>, without its tags.
    virtual void segment(std::string sentence, std::int64_t line) = 0;
    virtual void close(std::string_view name) = 0;
    virtual std::vector<Text> finish(std::vector<std::string>& notes) = 0;
};

std::unique_ptr<XmlFormat> tmx_format(const std::string& file, const ReadOptions& options);
std::unique_ptr<XmlFormat> wmt_format(const std::string& file);

}  // namespace heed::detail
