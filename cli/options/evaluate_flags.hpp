// What `heed evaluate` and `heed report` share: the options that say how to test, and the test itself.
#pragma once

#include <string>
#include <vector>

#include "cli/common.hpp"
#include "models/evaluation.hpp"

namespace heed::cli {

// --units, for `heed align` too.
class UnitsFlag {
public:
    UnitsFlag(Command& command, const std::string& help);
    Units value() const;

private:
    std::string name_ = "words";
};

struct TestSet {
    Corpus corpus{};
    std::vector<GoldAlignment> gold{};  // from --links
    std::vector<SentencePair> seen{};   // from --train
    Dictionary dictionary{};
    std::optional<Share> overlap{};  // the pairs whose source is a source in `seen`
    std::string tokenize{};          // for BLEU
};

struct TestResult {
    Evaluation evaluation{};
    Share names{};
    std::optional<Share> unseen_names{}, overlap{};  // given --train
};

class TestFlags {
public:
    explicit TestFlags(Command& command);

    TestSet read(const std::vector<std::string>& names, const Codec& codec) const;
    TestResult test(const TranslationModel& model, const TestSet& set, bool replace_unknown) const;

    void ignore_case() { bleu_.lowercase = true; }
    bool replaces_unknown() const { return replace_unknown_ || !dictionary_.empty(); }
    Form form() const { return form_.value(); }
    const SearchOptions& search() const { return search_; }

private:
    const Command& command_;
    SearchOptions search_;
    BleuOptions bleu_;
    bool replace_unknown_ = false;
    std::string dictionary_, links_;
    std::vector<std::string> train_;
    UnitsFlag units_;
    CorpusFlags corpus_;
    FormFlag form_;
};

// The sentence that goes with any score on the built-in corpus.
inline constexpr const char* generated_caveat =
    "A grammar generated this corpus, so its scores are no measure of real translation quality.";

}  // namespace heed::cli
