// A character-level language model: a GRU reads a text, and predicts each character from those before it.
//
//     ./run build project-language-model
//     build/bin/project-language-model train tutorials/[01]*/README.md --out runs/project-language-model
//     build/bin/project-language-model sample runs/project-language-model --prompt 'The gradient'
#include "heed.hpp"

using namespace heed;

// [train]
struct CharacterGRU : Module {
    CharacterGRU(const Scope& scope, Index characters)
        : Module(scope),
          embedding(scope / "embedding", characters, 32),
          gru(scope / "gru", 32, 256),
          output(scope / "output", 256, characters) {}

    // `ids` is [time, batch]. Each character but the last predicts the one after it.
    Tensor loss(const Tensor& ids) const {
        const Tensor states = gru.unroll(embedding(slice(ids, 0, 0, ids.size(0) - 1)), {}).outputs;
        return cross_entropy(output(states), slice(ids, 0, 1, ids.size(0)));
    }

    Embedding embedding;
    FusedGRUCell gru;
    Linear output;
};

// `windows` is [examples, time].
Objective objective(const CharacterGRU& model, const Tensor& windows) {
    const auto loss = [&model, windows](const Shard& shard) {
        return model.loss(transpose(gather(windows, shard.rows())));
    };
    const auto tokens = [time = windows.size(1)](const Indices& some) {
        return std::ssize(some) * (time - 1);
    };
    return {.examples = windows.size(0),
            .loss = loss,
            .tokens = tokens,
            .fingerprint = fingerprint(windows),
            .has_perplexity = true};
}

int train(cli::Command& command) {
    std::vector<std::string> files;
    command.option("TEXT", files, "Text files, of which the last tenth is for validation").required();
    cli::FitFlags flags(command, {.epochs = 5, .batch_size = 32, .rate = 8e-3});
    command.parse();

    const std::string text = read_text(files);
    const Characters characters(text);
    const Tensor windows = cut_into_windows(characters.encode(text), /*length=*/65);
    const Index count = windows.size(0), cut = count * 9 / 10;
    CharacterGRU model(Scope({.seed = flags.options.training.seed}), characters.size());
    return flags.fit(model, objective(model, slice(windows, 0, 0, cut)),
                     objective(model, slice(windows, 0, cut, count)), {{"alphabet", characters.alphabet()}});
}
// [/train]

int sample(cli::Command& command) {
    std::filesystem::path run;
    std::string prompt;
    Index length = 400;
    double temperature = 0.8;
    std::uint64_t seed = 1;
    command.option("MODEL", run, "A run folder or a model file").required();
    command.option("--prompt TEXT", prompt, "How the text begins");
    command.option("--length N", length, "Characters to add").range(1, 1'000'000);
    command.option("--temperature T", temperature, "Divides the scores; lower is safer").range(0.001, 1000);
    command.option("--seed N", seed, "Decides the draws");
    command.parse();

    SavedModel saved(run);
    const Characters characters(saved["alphabet"]);
    CharacterGRU model(Scope(), characters.size());
    saved.load_into(model);

    const NoGrad no_grad;
    Random random(seed);
    Sentence unread = characters.encode(prompt.empty() ? "\n" : prompt);
    State state;
    fmt::print("{}", prompt);
    for (Index i = 0; i < length; ++i) {
        state = model.gru.unroll(model.embedding(unsqueeze(Tensor::ids(unread), 1)), {.initial = state}).last;
        unread = {draw_token(model.output(state[0])[0], {.temperature = temperature}, random)};
        cli::print_text(characters.decode(unread));
    }
    fmt::print("\n");
    return 0;
}

#ifndef TESTING  // test.cpp includes this file, and has a main function of its own
int main(int argc, char** argv) {
    return cli::run_only(argc, argv,
                         {{"train", train, "Learn to predict a text's next character"},
                          {"sample", sample, "Write text, one drawn character at a time"}});
}
#endif
