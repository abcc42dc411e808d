// No call below takes two random arguments: compilers evaluate arguments in different orders.
#include "data/builtin/grammar.hpp"

#include "data/builtin/noun_phrase.hpp"

namespace heed::detail {
namespace {

// One English word and the French for it, which may be two words.
struct Gloss {
    std::string_view english{}, french{}, more_french{};
};

struct Pronoun {
    Gloss words;
    Person person;
};

struct Modal {
    std::string_view base, third;
    Conjugation french;
    std::string_view particle{};
};

constexpr auto pronouns = std::to_array<Pronoun>({{{"I", "je"}, first_singular},
                                                  {{"we", "nous"}, first_plural},
                                                  {{"he", "il"}, third_singular},
                                                  {{"she", "elle"}, third_singular}});
constexpr auto modals =
    std::to_array<Modal>({{"must", "must", {"dois", "doit", "devons", "doivent"}},
                          {"can", "can", {"peux", "peut", "pouvons", "peuvent"}},
                          {"want", "wants", {"veux", "veut", "voulons", "veulent"}, "to"}});
constexpr auto adverbs =
    std::to_array<Gloss>({{"often", "souvent"}, {"always", "toujours"}, {"rarely", "rarement"}});
constexpr Gloss never{"never", "jamais"};
constexpr Conjugation avoir{"ai", "a", "avons", "ont"}, etre{"suis", "est", "sommes", "sont"};

bool is_event(const Verb& verb) { return verb.sense == Sense::action || verb.sense == Sense::motion; }

// The French participle after être agrees with the subject.
std::string_view motion_participle(const Verb& verb, bool is_feminine, bool plural) {
    constexpr std::array<std::string_view, 4> gone{"allé", "allée", "allés", "allées"};
    constexpr std::array<std::string_view, 4> arrived{"arrivé", "arrivée", "arrivés", "arrivées"};
    return (verb.base == "go" ? gone : arrived)[(plural ? 2 : 0) + (is_feminine ? 1 : 0)];
}

struct Subject {
    const Pronoun* pronoun{};  // or else the phrase
    NounPhrase phrase{};

    Person person() const {
        if (pronoun != nullptr) return pronoun->person;
        return phrase.plural ? third_plural : third_singular;
    }
    bool is_feminine() const {
        return pronoun != nullptr ? pronoun->words.french == "elle" : phrase.noun->gender == feminine;
    }
};

class Writer {
public:
    Writer(int length, Random& random) : goal_(length), random_(random), past_(random.chance(0.3)) {}

    // Each clause of a sentence is in the same tense.
    Draft sentence() {
        if (goal_ >= 6 && goal_ <= 14 && random_.chance(0.15)) return question();
        if (room() > 8 && random_.chance(0.1)) opening();
        clause();
        while (room() > 3) {
            // Subordinate clauses do not pile up: one is always followed by a main clause.
            if (random_.chance(0.45)) subordinate_clause();
            if (room() > 3) coordinate_clause();
        }
        draft_.both(".", ".");
        return std::move(draft_);
    }

private:
    int room() const { return goal_ - 1 - draft_.length(); }

    // Whether to add an optional part, which needs about so many words with what must still follow it.
    bool fancy(double probability, int words) { return room() >= words && random_.chance(probability); }

    int say(const Gloss& gloss) {
        const int position = draft_.both(gloss.english, gloss.french);
        draft_.french(gloss.more_french, {position});
        return position;
    }

    NounPhrase noun_phrase(Kinds kinds, bool definite) {
        const double detail = room() > 3 ? 0.25 : 0.1;
        const NounPhrase phrase = choose_noun_phrase({kinds, definite, detail, last_noun_}, random_);
        last_noun_ = phrase.noun;
        return phrase;
    }

    const Verb& pick_verb(Kinds subject, bool event = false) {
        for (;;) {
            const Verb& verb = pick(verbs(), random_);
            // "We read" would not say which tense it is in.
            const bool timely = past_ ? is_event(verb) && verb.past != verb.base : !event || is_event(verb);
            const bool fits = verb.objects == 0 || room() >= 3;
            if ((verb.subjects & subject) != 0 && timely && fits) return verb;
        }
    }

    Subject pick_subject(const Verb& verb, bool definite) {
        if (random_.chance(room() <= 3 ? 0.5 : 0.2)) {
            // English does not say whether "I went" is "allé" or "allée".
            const Pronoun& pronoun = pick(pronouns, random_);
            if (pronoun.person == third_singular || verb.sense != Sense::motion) return {.pronoun = &pronoun};
        }
        return {.phrase = noun_phrase(verb.subjects, definite)};
    }

    void write_subject(const Subject& subject) {
        if (subject.pronoun != nullptr) {
            say(subject.pronoun->words);
        } else {
            write(draft_, subject.phrase);
        }
    }

    void opening() {
        if (random_.chance(0.5)) {
            say(past_ ? Gloss{"yesterday", "hier"} : Gloss{"now", "maintenant"});
            say({",", ","});
            return;
        }
        const NounPhrase speaker = noun_phrase(kind::person, true);
        write(draft_, speaker);
        constexpr auto one = std::to_array<Gloss>({{"says", "dit"}, {"thinks", "pense"}});
        constexpr auto many = std::to_array<Gloss>({{"say", "disent"}, {"think", "pensent"}});
        say(pick(speaker.plural ? many : one, random_));
        say({"that", "que"});
    }

    void coordinate_clause() {
        constexpr auto conjunctions = std::to_array<Gloss>({{"and", "et"}, {"but", "mais"}, {"so", "donc"}});
        const Gloss& chosen = pick(conjunctions, random_);
        const Gloss& conjunction = chosen.english == last_conjunction_ ? conjunctions[0] : chosen;
        last_conjunction_ = conjunction.english;
        say({",", ","});
        say(conjunction);
        clause();
    }

    // What follows "when" or "while" simply happens: nobody sings "while he never knows the market".
    void subordinate_clause() {
        if (random_.chance(0.4)) {
            say({"because", "parce", "que"});
            return clause();
        }
        say(past_ || random_.chance(0.5) ? Gloss{"when", "quand"} : Gloss{"while", "pendant", "que"});
        const Verb& verb = pick_verb(kind::living, /*event=*/true);
        const Subject subject = pick_subject(verb, false);
        write_subject(subject);
        plain_verb(subject, verb);
        object(verb, false);
        setting(verb);
    }

    void clause() {
        if (room() >= 4 && random_.chance(0.15)) return description();
        const Verb& verb = pick_verb(kind::living);
        const bool negated = fancy(0.2, 5);
        const Subject subject = pick_subject(verb, negated || verb.sense != Sense::action);
        write_subject(subject);
        if (subject.pronoun == nullptr && fancy(0.1, 7)) {
            relative_clause(subject, verb);
        }
        predicate(subject, verb, negated);
        setting(verb);
    }

    void relative_clause(const Subject& subject, const Verb& main_verb) {
        const Verb& verb = pick_verb(subject.phrase.noun->kind);
        if (&verb == &main_verb) return;
        say({(subject.phrase.noun->kind & kind::person) != 0 ? "who" : "that", "qui"});
        predicate(subject, verb, false);
    }

    // "The house is not cold."
    void description() {
        const NounPhrase subject = choose_noun_phrase({.kinds = ~kind::snack, .definite = true}, random_);
        write(draft_, subject);
        const int verb = draft_.english(subject.plural ? (past_ ? "were" : "are") : (past_ ? "was" : "is"));
        const int negation = fancy(0.25, 2) ? draft_.english("not") : -1;
        if (negation >= 0) draft_.french("ne", {negation});
        draft_.french(subject.plural ? (past_ ? "étaient" : "sont") : (past_ ? "était" : "est"), {verb});
        if (negation >= 0) draft_.french("pas", {negation});
        const Adjective& adjective = *pick_adjective(trailing_adjectives(), *subject.noun, random_);
        draft_.both(adjective.english, agreeing(adjective, *subject.noun, subject.plural));
    }

    // "Does she like the garden?"
    Draft question() {
        const Verb& verb = pick_verb(kind::living);
        const Subject subject = pick_subject(verb, true);
        const int auxiliary = draft_.english(do_form(subject));
        for (const char* word : {"est", "-", "ce", "que"}) draft_.french(word, {auxiliary});
        write_subject(subject);
        french_verb(subject, verb, draft_.english(verb.base), {}, -1);
        object(verb, false);
        setting(verb);
        draft_.both("?", "?");
        return std::move(draft_);
    }

    std::string_view do_form(const Subject& subject) const {
        if (past_) return "did";
        return subject.person() == third_singular ? "does" : "do";
    }

    void predicate(const Subject& subject, const Verb& verb, bool negated) {
        const bool third = subject.person() == third_singular;
        const bool varied = !past_ && is_event(verb);
        if (negated) {
            draft_.english(do_form(subject));  // which has no French counterpart
            const int negation = draft_.english("not");
            french_verb(subject, verb, draft_.english(verb.base), "pas", negation);
        } else if (varied && fancy(0.15, 3)) {
            const Modal& modal = pick(modals, random_);
            draft_.both(third ? modal.third : modal.base, modal.french[subject.person()]);
            draft_.english(modal.particle);
            draft_.both(verb.base, verb.infinitive);
        } else if (varied && fancy(0.2, 2)) {
            negated = random_.chance(0.35);
            const Gloss& adverb = negated ? never : pick(adverbs, random_);
            const int position = draft_.english(adverb.english);
            french_verb(subject, verb, draft_.english(third ? verb.third : verb.base), adverb.french,
                        position);
        } else {
            plain_verb(subject, verb);
        }
        object(verb, negated);
    }

    void plain_verb(const Subject& subject, const Verb& verb) {
        const std::string_view present = subject.person() == third_singular ? verb.third : verb.base;
        french_verb(subject, verb, draft_.english(past_ ? verb.past : present), {}, -1);
    }

    // The adverb, if any, follows the conjugated verb: "mange souvent", "ne mange pas", "n'a pas mangé".
    void french_verb(const Subject& subject, const Verb& verb, int source, std::string_view adverb,
                     int adverb_source) {
        const bool motion = verb.sense == Sense::motion;
        if (adverb == "pas" || adverb == "jamais") draft_.french("ne", {adverb_source});
        draft_.french((past_ ? (motion ? etre : avoir) : verb.present)[subject.person()], {source});
        draft_.french(adverb, {adverb_source});
        if (!past_) return;
        draft_.french(
            motion ? motion_participle(verb, subject.is_feminine(), subject.phrase.plural) : verb.participle,
            {source});
    }

    // Follows the English verb directly.
    void object(const Verb& verb, bool negated) {
        if (verb.objects == 0) return;
        // The "for" of "look for" stays without a link, and the "à" of "répondre à" links to the English
        // verb.
        draft_.both(verb.english_preposition, verb.french_preposition);
        const bool definite = !verb.french_preposition.empty() || verb.sense == Sense::attitude;
        NounPhrase phrase = noun_phrase(verb.objects, definite);
        const bool counted = phrase.determiner == Determiner::two || phrase.determiner == Determiner::three;
        if (negated && counted) phrase.determiner = Determiner::indefinite;
        write(draft_, phrase, negated);
    }

    // "in the kitchen", "near the station", "with my uncle".
    void setting(const Verb& verb) {
        const bool suits = verb.sense == Sense::action && (verb.objects & kind::building) == 0;
        if (!suits || !fancy(verb.objects == 0 ? 0.7 : 0.25, 3)) return;
        const auto choice = random_.below(5);
        constexpr auto prepositions = std::to_array<Gloss>({{"in", "dans"},
                                                            {"in", "dans"},
                                                            {"near", "près", "de"},
                                                            {"behind", "derrière"},
                                                            {"with", "avec"}});
        constexpr std::array kinds{kind::grounds, kind::room, kind::building | kind::opening, kind::building,
                                   kind::relative};
        say(prepositions[choice]);
        write(draft_, noun_phrase(kinds[choice], true));
    }

    int goal_;
    Random& random_;
    bool past_;
    std::string_view last_conjunction_;
    const Noun* last_noun_{};
    Draft draft_;
};

}  // namespace

Draft write_sentence(int length, Random& random) { return Writer(length, random).sentence(); }

}  // namespace heed::detail
