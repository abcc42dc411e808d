// A sentence classifier: two GRUs read the words in opposite directions, and a linear layer scores each
// label.
//
//     ./run build project-classifier
//     build/bin/project-classifier train builtin:train --out runs/project-classifier
//     echo 'My sister a buys red car.' | build/bin/project-classifier classify runs/project-classifier
#include "heed.hpp"

using namespace heed;

// [train]
struct Classifier : Module {
    Classifier(const Scope& scope, Index words, Index labels)
        : Module(scope),
          embedding(scope / "embedding", words, 32),
          encoder(scope / "encoder", 32, 64, make_cell<FusedGRUCell>),
          output(scope / "output", 2 * 64, labels) {}

    // The labels' scores: [batch, labels].
    Tensor operator()(const Padded& sentences) const {
        const BothWays read = encoder(embedding(sentences.ids), sentences.mask);
        return output(concatenate({read.forward_last, read.backward_last}));
    }

    Embedding embedding;
    Bidirectional encoder;
    Linear output;
};

Objective objective(const Classifier& model, const std::vector<SentencePair>& pairs, const Codecs& codecs) {
    const auto loss = [&model, examples = encode_pairs(pairs, codecs)](const Shard& shard) {
        const Batch batch = make_batch(examples, shard.examples);
        return cross_entropy(model(batch.source), batch.target.ids[0]);  // a target is its label, then </s>
    };
    return {.examples = std::ssize(pairs), .loss = loss, .fingerprint = fingerprint(pairs)};
}

int train(cli::Command& command) {
    std::string table;
    command.option("TABLE", table, "A sentence and its label in each row, or builtin:train").required();
    cli::CorpusFlags reading(command);
    cli::FitFlags flags(command, {.epochs = 3, .rate = 5e-3});
    command.parse();

    const Corpus corpus = read_labelled(table, reading.options());
    cli::CorpusFlags::describe(corpus);
    const Split split = split_corpus(corpus.pairs, {.valid = 0.1, .test = 0});
    const Codecs codecs = learn_label_codecs(split.train, {.min_count = 2});
    Classifier model(Scope({.seed = flags.options.training.seed}), codecs.source.vocabulary().size(),
                     codecs.target.vocabulary().size());

    const auto correct = [&model, held_out = encode_pairs(split.valid, codecs)](const Shard& shard) {
        const Batch batch = make_batch(held_out, shard.examples);
        return Tensor::scalar(accuracy(model(batch.source), batch.target.ids[0]));
    };
    flags.options.measures["accuracy"] = [&] {  // mean_loss averages any value over the examples
        return mean_loss({.examples = std::ssize(split.valid), .loss = correct}, 32,
                         flags.options.training.threads);
    };
    return flags.fit(model, objective(model, split.train, codecs), objective(model, split.valid, codecs),
                     to_metadata(codecs));
}
// [/train]

int classify(cli::Command& command) {
    std::filesystem::path run;
    command.option("MODEL", run, "A run folder or a model file").required();
    command.parse();

    SavedModel saved(run);
    const Codecs codecs = codecs_from_metadata(saved.metadata(), {});
    Classifier model(Scope(), codecs.source.vocabulary().size(), codecs.target.vocabulary().size());
    saved.load_into(model);

    const NoGrad no_grad;
    LineReader input("-");
    while (const std::optional<std::string> line = input.next()) {
        const Tensor p = softmax(model(pad({codecs.source.encode(*line)})))[0];
        const TokenId label = argmax(p).values<TokenId>()[0];
        cli::print_text(fmt::format("{}\t{:.3f}\n", codecs.target.vocabulary().token(label), p.at({label})));
        cli::flush_output();
    }
    return 0;
}

#ifndef TESTING  // test.cpp includes this file, and has a main function of its own
int main(int argc, char** argv) {
    return cli::run_only(
        argc, argv,
        {{"train", train, "Learn to label sentences"},
         {"classify", classify,
          "Give each line of standard input its likeliest label, and that label's probability"}});
}
#endif
