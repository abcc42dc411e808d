#include "data/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "autograd/error.hpp"
#include "autograd/random.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

// Equal for sources that a tokeniser may make equal. A hash, since the text would double the memory.
std::size_t source_key(const std::string& source) {
    const std::string lower = to_lower(source);
    std::string key;
    for (std::size_t i = 0; i < lower.size();) {
        const char32_t c = next_code_point(lower, i);
        if (!is_space(c)) append_code_point(key, c == U'’' ? U'\'' : c);
    }
    return std::hash<std::string>()(key);
}

enum class Part : char { train, valid, test };

// Deals shuffled sources to `test`, then `valid`, until each has its number of pairs. The last source always
// stays in `train`.
std::vector<Part> deal(const std::vector<SentencePair>& pairs, std::int64_t valid_size,
                       std::int64_t test_size, std::uint64_t seed) {
    std::unordered_map<std::size_t, std::size_t> groups;
    std::vector<std::size_t> group_of_pair;
    group_of_pair.reserve(pairs.size());
    for (const SentencePair& pair : pairs) {
        group_of_pair.push_back(groups.try_emplace(source_key(pair.source), groups.size()).first->second);
    }
    std::vector<std::int64_t> group_sizes(groups.size());
    for (const std::size_t group : group_of_pair) ++group_sizes[group];

    std::vector<std::size_t> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);

    std::vector<Part> part_of_group(groups.size(), Part::train), parts;
    std::size_t dealt = 0;
    for (auto [part, wanted] : {std::pair(Part::test, test_size), std::pair(Part::valid, valid_size)}) {
        for (; wanted > 0 && dealt + 1 < order.size(); ++dealt) {
            part_of_group[order[dealt]] = part;
            wanted -= group_sizes[order[dealt]];
        }
    }
    parts.reserve(pairs.size());
    for (const std::size_t group : group_of_pair) parts.push_back(part_of_group[group]);
    return parts;
}

// The training pairs stay in their vector.
Split divide(std::vector<SentencePair> pairs, const std::vector<Part>& parts) {
    Split split;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (parts[i] == Part::train) {
            std::swap(pairs[kept++], pairs[i]);
        } else {
            (parts[i] == Part::valid ? split.valid : split.test).push_back(std::move(pairs[i]));
        }
    }
    pairs.resize(kept);
    split.train = std::move(pairs);
    return split;
}

std::int64_t part_size(std::string_view part, double size, std::int64_t pairs) {
    if (!std::isfinite(size) || size < 0) {
        throw Error("split: the {} size must be a share below 1 or a number of pairs, not {}", part, size);
    }
    if (size == 0) return 0;
    return std::llround(size < 1 ? std::max(size * pairs, 1.0) : std::min<double>(size, pairs));
}

}  // namespace

Split split_corpus(std::vector<SentencePair> pairs, const SplitOptions& options) {
    const std::int64_t count = std::ssize(pairs);
    const std::int64_t valid = part_size("validation", options.valid, count);
    const std::int64_t test = part_size("test", options.test, count);
    if (valid + test >= count) {
        throw Error("split: {} validation and {} test pairs would leave none of the {} for training", valid,
                    test, count);
    }
    const std::vector<Part> parts = deal(pairs, valid, test, options.seed);
    Split split = divide(std::move(pairs), parts);
    if (std::ssize(split.valid) < valid || std::ssize(split.test) < test) {
        throw Error("split: the {} pairs have too few different sources for parts of these sizes", count);
    }
    return split;
}

std::int64_t count_seen_sources(const std::vector<SentencePair>& tested,
                                const std::vector<SentencePair>& trained) {
    std::unordered_multiset<std::size_t> unseen;
    for (const SentencePair& pair : tested) unseen.insert(source_key(pair.source));
    for (std::size_t i = 0; i < trained.size() && !unseen.empty(); ++i)
        unseen.erase(source_key(trained[i].source));
    return std::ssize(tested) - std::ssize(unseen);
}

Split hold_out(std::vector<SentencePair> pairs, std::uint64_t seed, std::vector<bool>* held) {
    const std::int64_t size = std::min<std::int64_t>(std::ssize(pairs) / 20, max_held_out);
    const std::vector<Part> parts = deal(pairs, size, 0, seed);
    for (std::size_t i = 0; held != nullptr && i < parts.size(); ++i)
        held->push_back(parts[i] == Part::valid);
    return divide(std::move(pairs), parts);
}

}  // namespace heed
