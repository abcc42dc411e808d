#include "data/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "autograd/error.hpp"
#include "autograd/random.hpp"
#include "data/unicode.hpp"

namespace heed {
namespace {

// Equal for sources that a tokeniser may make equal.
std::string source_key(const std::string& source) {
    const std::string lower = to_lower(source);
    std::string key;
    for (std::size_t i = 0; i < lower.size();) {
        const char32_t c = next_code_point(lower, i);
        if (!is_space(c)) append_code_point(key, c == U'’' ? U'\'' : c);
    }
    return key;
}

// Deals shuffled sources to `test`, then `valid`, until each has its number of pairs. The last source always
// stays in `train`.
Split deal(std::vector<SentencePair> pairs, std::int64_t valid_size, std::int64_t test_size,
           std::uint64_t seed) {
    std::unordered_map<std::string, std::size_t> groups;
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

    Split split;
    std::vector<std::vector<SentencePair>*> part_of_group(groups.size(), &split.train);
    std::size_t dealt = 0;
    for (auto [part, wanted] : {std::pair(&split.test, test_size), std::pair(&split.valid, valid_size)}) {
        for (; wanted > 0 && dealt + 1 < order.size(); ++dealt) {
            part_of_group[order[dealt]] = part;
            wanted -= group_sizes[order[dealt]];
        }
    }
    for (std::size_t i = 0; i < pairs.size(); ++i)
        part_of_group[group_of_pair[i]]->push_back(std::move(pairs[i]));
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
    Split split = deal(std::move(pairs), valid, test, options.seed);
    if (std::ssize(split.valid) < valid || std::ssize(split.test) < test) {
        throw Error("split: the {} pairs have too few different sources for parts of these sizes", count);
    }
    return split;
}

Split hold_out(std::vector<SentencePair> pairs, std::uint64_t seed) {
    const std::int64_t size = std::min<std::int64_t>(std::ssize(pairs) / 20, max_held_out);
    return deal(std::move(pairs), size, 0, seed);
}

}  // namespace heed
