// A sentence with its translation, and the links between their words.
#pragma once

#include <compare>
#include <string>
#include <vector>

namespace heed {

struct SentencePair {
    std::string source{}, target{};
    bool operator==(const SentencePair&) const = default;
};

// A count and a checksum, for Objective::fingerprint.
std::string fingerprint(const std::vector<SentencePair>& pairs);

// The source token at one position translates the target token at another. Positions count from 0.
struct Link {
    int source{};
    int target{};
    auto operator<=>(const Link&) const = default;
};

using Alignment = std::vector<Link>;

}  // namespace heed
