#include "data/pair.hpp"

#include "autograd/runtime/fingerprint.hpp"

std::string heed::fingerprint(const std::vector<SentencePair>& pairs) {
    detail::Fingerprint text;
    for (const SentencePair& pair : pairs) text.add(pair.source + '\t' + pair.target + '\n');
    return text.of(pairs.size(), "pairs");
}
