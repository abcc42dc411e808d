// From a corpus to batches: statistics, splits, padding and order.
#include <algorithm>
#include <cmath>
#include <set>

#include "data/batch.hpp"
#include "data/split.hpp"
#include "data/statistics.hpp"
#include "data/tokenizer.hpp"
#include "data/unicode.hpp"
#include "tests/catch.hpp"

using namespace heed;

namespace {

using Pairs = std::vector<SentencePair>;

Sentence ids_of(const Tensor& tensor) {
    const auto values = tensor.values<TokenId>();
    return {values.begin(), values.end()};
}

// Each source comes twice, in two letter cases.
Pairs repeated_sources(int sources) {
    Pairs pairs;
    for (const std::string word : {"go ", "Go "}) {
        for (int i = 0; i < sources; ++i) pairs.push_back({word + std::to_string(i), "va"});
    }
    return pairs;
}

std::size_t distinct_sources(const Pairs& pairs) {
    std::set<std::string> sources;
    for (const SentencePair& pair : pairs) sources.insert(to_lower(pair.source));
    return sources.size();
}

}  // namespace

TEST_CASE("statistics count lengths, words and repeats") {
    const CorpusStatistics statistics =
        corpus_statistics({{"a b", "x"}, {"a b", "x"}, {"a b", "y"}, {"a c d e", "a c d e"}}, tokenize, 3);
    CHECK(statistics.repeated_pairs == 1);
    CHECK(statistics.untranslated == 1);
    CHECK(statistics.too_long == 1);
    const SideStatistics& source = statistics.source;
    CHECK(source.repeats == 2);
    CHECK(source.mean == 2.5);
    CHECK(source.median == 2);
    CHECK(source.words == 5);
    CHECK(source.words_seen_once == 3);

    // "go" and "Go" 1,500 times each, then 998 numbers twice each, of 6,000 tokens.
    const auto coverage = corpus_statistics(repeated_sources(1500), tokenize).source.coverage;
    REQUIRE(coverage.size() == 1);
    CHECK(coverage[0].share == Approx(4996.0 / 6000));
}

TEST_CASE("the parts of a split share no source") {
    const Pairs pairs = repeated_sources(100);
    const Split split = split_corpus(pairs, {.valid = 0.1, .test = 30});
    CHECK(split.valid.size() == 20);
    CHECK(split.test.size() == 30);
    CHECK(split.train.size() == 150);
    CHECK(distinct_sources(split.train) + distinct_sources(split.valid) + distinct_sources(split.test) ==
          100);
    CHECK(split_corpus(pairs).test == split_corpus(pairs).test);
    CHECK(split_corpus(pairs).test != split_corpus(pairs, {.seed = 2}).test);
    CHECK_THROWS_WITH(split_corpus(pairs, {.valid = 0.5, .test = 0.5}), mentions("leave none"));
    CHECK_THROWS_WITH(split_corpus(pairs, {.valid = NAN}), mentions("validation size"));
    CHECK_THROWS_WITH(split_corpus(Pairs(50, {"a", "b"})), mentions("too few different sources"));
}

TEST_CASE("a twentieth is held out, up to a limit") {
    CHECK(hold_out(repeated_sources(100)).valid.size() == 10);
    CHECK(std::ssize(hold_out(repeated_sources(5000)).valid) == max_held_out);
    CHECK(hold_out(repeated_sources(9)).valid.empty());
    CHECK(hold_out(Pairs(50, {"a", "b"})).train.size() == 50);
}

TEST_CASE("a batch is time-major, ended, padded and masked") {
    const Batch batch = make_batch({{{4, 5}, {6}}, {{}, {7, 8}}});
    CHECK(batch.source.ids.shape() == Shape{3, 2});
    CHECK(ids_of(batch.source.ids) == Sentence{4, end_id, 5, padding_id, end_id, padding_id});
    CHECK(ids_of(batch.source.mask) == Sentence{1, 1, 1, 0, 1, 0});
    CHECK(ids_of(batch.target.ids) == Sentence{6, 7, end_id, 8, padding_id, end_id});
    CHECK(ids_of(batch.previous) == Sentence{start_id, start_id, 6, 7, end_id, 8});
    CHECK(batch.target_tokens == 5);
    CHECK(ids_of(make_batch({Example{}}).previous) == Sentence{start_id});
    CHECK_THROWS_WITH(make_batch({Example{}}, {1}), mentions("no example 1"));
}

TEST_CASE("an epoch meets every example once, with little padding") {
    Random random(1);
    std::vector<Example> examples(1003);
    for (Example& example : examples) example.target.resize(1 + random.below(40));
    const auto batches = shuffled_batches(examples, 10, random);
    CHECK(batches.size() == 101);
    CHECK(batches != shuffled_batches(examples, 10, random));

    std::multiset<Index> met;
    double real = 0, padded = 0;
    for (const Indices& chosen : batches) {
        met.insert(chosen.begin(), chosen.end());
        const Batch batch = make_batch(examples, chosen);
        real += batch.target_tokens;
        padded += batch.target.ids.size(0) * batch.target.ids.size(1);
    }
    CHECK(met.size() == 1003);
    CHECK(std::adjacent_find(met.begin(), met.end()) == met.end());
    CHECK(real / padded > 0.9);
    CHECK_THROWS_WITH(shuffled_batches(examples, 0, random), mentions("batch size"));
}

TEST_CASE("sorted batches put the longest first, and fewer of them together") {
    CHECK(sorted_batches({1, 9, 5, 7, max_batch_tokens}, 3) == std::vector<Indices>{{4}, {1, 3, 2}, {0}});
}
