// heed score: the log-probability that a model gives each target sentence of a corpus.
#include "cli/commands/commands.hpp"
#include "cli/common.hpp"
#include "cli/options/models.hpp"
#include "cli/output.hpp"
#include "models/ensemble.hpp"
#include "models/training_options.hpp"

namespace heed::cli {

int score_command(Command& command) {
    ScoringOptions scoring;
    detail::ModelsAndCorpus given(command, "");
    command.option("--batch-size N", scoring.batch_size, "Pairs scored together").range(1, max_batch_size);
    add_threads(command, scoring.threads);
    FormFlag form(command);
    CorpusFlags reading(command);
    command.example("heed score runs/first test.en test.fr");
    command.parse();

    const TranslationModel model = load_ensemble(given.models(), form.value());
    ReadOptions options = reading.options(model.codecs.source.options());
    options.keep_empty = true;
    const Corpus corpus = CorpusFlags::read(given.corpus(), options);

    int status = 0;
    std::vector<Example> examples;
    std::vector<std::size_t> places;  // of each example in the corpus
    for (std::size_t i = 0; i < corpus.pairs.size(); ++i) {
        Example example{model.codecs.source.encode(corpus.pairs[i].source),
                        model.codecs.target.encode(corpus.pairs[i].target)};
        if (std::ssize(example.source) > max_sentence_tokens ||
            std::ssize(example.target) > max_translation_tokens) {
            note(
                fmt::format("{}, line {}: {} source and {} target tokens, but the limits are {} and {}; its "
                            "score is left empty",
                            corpus.name, corpus.lines[i], example.source.size(), example.target.size(),
                            max_sentence_tokens, max_translation_tokens));
            status = 1;
        } else if (!example.source.empty() && !example.target.empty()) {
            examples.push_back(std::move(example));
            places.push_back(i);
        }
    }

    const std::vector<Scored> scores = score(*model.translator, examples, scoring);
    std::vector<std::string> lines(corpus.pairs.size());
    for (std::size_t i = 0; i < scores.size(); ++i)
        lines[places[i]] = fmt::format("{:.6f}", scores[i].log_probability);
    for (const std::string& line : lines) fmt::print("{}\n", line);
    return status;
}

}  // namespace heed::cli
