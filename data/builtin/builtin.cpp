#include "data/builtin.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_set>

#include "autograd/error.hpp"
#include "autograd/random.hpp"
#include "data/builtin/grammar.hpp"

namespace heed {
namespace {

constexpr int shortest = 3, longest = 60, bucket_width = 10;

struct Part {
    std::string_view name;
    int size;
    std::array<int, longest / bucket_width> shares;  // of the lengths 1-10, 11-20, ..., 51-60
};

constexpr std::array<Part, 3> parts{{{"train", 20'000, {36, 33, 14, 8, 6, 3}},
                                     {"valid", 300, {1, 1, 1, 1, 1, 1}},
                                     {"test", 900, {1, 1, 1, 1, 1, 1}}}};

// A sentence's hash (FNV-1a; std::hash is not portable) settles the only part that it may appear in.
std::string_view owner_of(std::string_view source) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : source) hash = (hash ^ byte) * 0x100000001b3;
    const auto eighth = Random(hash).below(8);
    return eighth == 0 ? "test" : eighth == 1 ? "valid" : "train";
}

struct Lengths {
    int min, max;
};

// The allowed lengths of each bucket, repeated by the bucket's share.
std::vector<Lengths> length_cycle(const Part& part, Lengths allowed) {
    std::vector<Lengths> cycle;
    for (int bucket = 0; bucket < std::ssize(part.shares); ++bucket) {
        const Lengths lengths{std::max({allowed.min, shortest, bucket * bucket_width + 1}),
                              std::min(allowed.max, (bucket + 1) * bucket_width)};
        if (lengths.min <= lengths.max) cycle.insert(cycle.end(), part.shares[bucket], lengths);
    }
    if (cycle.empty()) {
        throw Error("builtin:{}: no sentence has {} to {} words; the lengths are {} to {}", part.name,
                    allowed.min, allowed.max, shortest, longest);
    }
    return cycle;
}

AlignedPair new_pair(const Part& part, Lengths lengths, std::unordered_set<std::string>& seen,
                     Random& random) {
    for (int attempt = 0; attempt < 20'000; ++attempt) {
        const int goal = lengths.min + static_cast<int>(random.below(lengths.max - lengths.min + 1));
        const detail::Draft draft = detail::write_sentence(goal, random);
        if (draft.length() < lengths.min || draft.length() > lengths.max) continue;
        AlignedPair pair = draft.finish();
        if (owner_of(pair.source) == part.name && seen.insert(pair.source).second) return pair;
    }
    throw Error(
        "builtin:{}: the grammar ran out of sentences of {} to {} words after {} pairs; ask for fewer",
        part.name, lengths.min, lengths.max, seen.size());
}

}  // namespace

std::vector<AlignedPair> builtin_corpus(std::string_view part, const BuiltinOptions& options) {
    const auto found =
        std::find_if(parts.begin(), parts.end(), [&](const Part& p) { return p.name == part; });
    if (found == parts.end())
        throw Error("builtin:{}: no such part; the parts are train, valid and test", part);
    if (options.count < 0)
        throw Error("builtin:{}: the count is {}; it cannot be negative", part, options.count);

    std::vector<Lengths> cycle = length_cycle(*found, {options.min_length, options.max_length});
    Random random(2015, {found - parts.begin()});
    random.shuffle(cycle);

    std::vector<AlignedPair> pairs(options.count > 0 ? options.count : found->size);
    std::unordered_set<std::string> seen;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        pairs[i] = new_pair(*found, cycle[i % cycle.size()], seen, random);
    return pairs;
}

}  // namespace heed
