// The expected BLEU and chrF scores are those of sacreBLEU 2.6.0.
#include "data/alignment_error.hpp"
#include "data/bootstrap.hpp"
#include "data/chrf.hpp"
#include "tests/catch.hpp"

using namespace heed;

namespace {

using Lines = std::vector<std::string>;

const Lines hypotheses{"The ferry leaves at 9.30, doesn't it?",
                       "L'addition s'élève à 1,250.75 € (TVA comprise) &amp; c'est tout...", "",
                       "Pages 12-14 of the well-known \"Atlas\" are missing\u00A0!",
                       "ΟΔΟΣ İzmir <skipped> is a long way off."};
const Lines first{"The ferry leaves at 9.30, does it not?",
                  "L'addition s'élève à 1,250.75 € (taxes comprises) & c'est tout.", "Nothing was said.",
                  "Pages 12-14 of the famous \"Atlas\" are missing !", "οδος i\u0307zmir is a long way off."};
const Lines second{"The boat leaves at 9.30, doesn't it?",
                   "La note est de 1,250.75 € (TVA comprise), c'est tout...", "",
                   "PAGES 12 - 14 of the well-known atlas are gone!", "The street is far away."};

void check_scores(const std::vector<Lines>& references, bool lowercase, double bleu, double untokenised,
                  double chrf) {
    CAPTURE(references.size(), lowercase);
    CHECK(corpus_bleu(hypotheses, references, {"13a", lowercase}).score == Approx(bleu).epsilon(1e-7));
    CHECK(corpus_bleu(hypotheses, references, {"none", lowercase}).score ==
          Approx(untokenised).epsilon(1e-7));
    CHECK(corpus_chrf(hypotheses, references, {lowercase}) == Approx(chrf).epsilon(1e-7));
}

}  // namespace

TEST_CASE("BLEU and chrF equal sacreBLEU's") {
    check_scores({first}, false, 61.455838, 48.229207, 68.716137);
    check_scores({first}, true, 66.473570, 49.873623, 73.047120);
    check_scores({first, second}, false, 86.201505, 66.396416, 68.716137);
    check_scores({first, second}, true, 91.337341, 68.234877, 73.047120);
    CHECK(corpus_bleu({"a b x c d"}, {{"a b c d e f"}}).score == Approx(24.736930));  // smoothed
    CHECK(corpus_bleu({"a b"}, {{"a b"}}).score == 0);                                // no 4-gram
    CHECK(corpus_bleu({""}, {{"a b"}}).score == 0);
}

TEST_CASE("scores are printed as sacreBLEU prints them") {
    CHECK(to_string(corpus_bleu(hypotheses, {first})) ==
          "BLEU = 61.46 82.2/70.7/62.2/51.5 (BP = 0.936 ratio = 0.938 hyp_len = 45 ref_len = 48)");
    CHECK(bleu_signature().starts_with("nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:heed-"));
    CHECK(bleu_signature({"none", true}, 2).starts_with("nrefs:2|case:lc|eff:no|tok:none|"));
    CHECK(chrf_signature({}, 2).starts_with("nrefs:2|case:mixed|eff:yes|nc:6|nw:0|space:no|version:heed-"));
}

TEST_CASE("scoring refuses what does not line up") {
    CHECK_THROWS_WITH(corpus_bleu(hypotheses, {first, {"a"}}), mentions("reference 2 has 1 lines"));
    CHECK_THROWS_WITH(corpus_chrf(hypotheses, {}), mentions("no references"));
    CHECK_THROWS_WITH(corpus_bleu(hypotheses, {first}, {"spm"}), mentions("char or none"));
}

TEST_CASE("the bootstrap interval holds the score, and narrows on more sentences") {
    const auto few = bleu_statistics_by_sentence(hypotheses, {first});
    std::vector<BleuStatistics> many;
    for (int i = 0; i < 100; ++i) many.insert(many.end(), few.begin(), few.end());
    const ConfidenceInterval wide = bootstrap_bleu(few), narrow = bootstrap_bleu(many);
    CHECK(narrow.low < 61.46);
    CHECK(narrow.high > 61.46);
    CHECK(narrow.high - narrow.low < (wide.high - wide.low) / 5);
}

TEST_CASE("alignment error rate") {
    const GoldAlignment gold = parse_links("0-0 1-2 2-1 3?3");
    CHECK(format_links(gold.sure, gold.possible) == "0-0 1-2 2-1 3?3");
    CHECK(alignment_error_rate(alignment_statistics(gold.sure, gold)) == 0);
    // The diagonal has one sure link and one possible: 1 - (1 + 2) / (4 + 3).
    CHECK(alignment_error_rate(alignment_statistics(diagonal_alignment(4, 4), gold)) == Approx(4.0 / 7));
    CHECK(format_links(diagonal_alignment(2, 4)) == "0-0 0-1 1-2 1-3");
    for (const char* bad : {"1", "1-", "-1-2", "1--2", "a-b", "99999999999-1"}) {
        CHECK_THROWS_WITH(parse_links(bad), mentions("is not a link"));
    }
}
