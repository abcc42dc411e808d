// What Heed must know of scripts other than Latin.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heed {

// The characters of scripts that put no spaces between words, such as Chinese, Japanese and Thai.
std::int64_t unspaced_characters(std::string_view text);

// The BleuOptions::tokenize that these references need: "zh", "char", "intl" or, for most, "13a".
std::string suitable_bleu_tokenizer(const std::vector<std::string>& references);

}  // namespace heed
