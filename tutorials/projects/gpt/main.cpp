// Chapter 18's language model as a command: it trains on any text, resumes, and continues a prompt.
//
//     ./run build project-gpt
//     build/bin/project-gpt train tutorials/[01]*/README.md --out runs/project-gpt
//     build/bin/project-gpt sample runs/project-gpt --prompt 'The gradient' --top-p 0.9
#include <charconv>

#include "heed.hpp"

using namespace heed;

// Each is a flag of `train`, and is saved with the model.
std::map<std::string, Index*> sizes_of(LanguageModelConfig& config) {
    return {{"layers", &config.layers},
            {"context", &config.context},
            {"width", &config.blocks.width},
            {"heads", &config.blocks.heads},
            {"feed-forward", &config.blocks.feed_forward}};
}

int train(cli::Command& command) {
    std::vector<std::string> files;
    LanguageModelConfig config{.blocks = {.rotary = true, .fused = true}};
    command.option("TEXT", files, "Text files, of which the last tenth is for validation").required();
    for (const auto& [name, size] : sizes_of(config))
        command.option("--" + name + " N", *size, "The model's " + name).range(1);
    command.option("--dropout P", config.blocks.dropout, "The share of units dropped").range(0, 1);
    cli::FitFlags flags(command, {.epochs = 2, .batch_size = 12, .rate = 2e-3, .weight_decay = 0.1});
    command.parse();

    const std::string text = read_text(files);
    const Characters characters(text);
    config.tokens = characters.size();
    LanguageModel model(Scope({.seed = flags.options.training.seed}), config);

    std::map<std::string, std::string> metadata{{"alphabet", characters.alphabet()}};
    for (const auto& [name, size] : sizes_of(config))
        flags.options.settings["--" + name] = metadata[name] = fmt::to_string(*size);
    flags.options.settings["--dropout"] =
        fmt::to_string(config.blocks.dropout);  // a resumed run must keep these

    const Tensor windows = cut_into_windows(characters.encode(text), config.context + 1);
    const Index count = windows.size(0), cut = count * 9 / 10;
    return flags.fit(model, next_token_objective(model, slice(windows, 0, 0, cut)),
                     next_token_objective(model, slice(windows, 0, cut, count)), metadata);
}

int sample(cli::Command& command) {
    std::filesystem::path run;
    std::string prompt;
    Index length = 400;
    std::uint64_t seed = 1;
    bool no_cache = false;
    SamplingOptions sampling{.temperature = 0.8};
    command.option("MODEL", run, "A run folder or a model file").required();
    command.option("--prompt TEXT", prompt, "How the text begins");
    command.option("--length N", length, "Characters to add").range(1, 1'000'000);
    command.option("--temperature T", sampling.temperature, "Divides the scores; 0 takes the likeliest")
        .range(0, 1000);
    command.option("--top-k N", sampling.top_k, "Draw only from the N likeliest characters; 0 for all");
    command.option("--top-p P", sampling.top_p, "Draw only from the fewest whose chances add up to P")
        .range(0, 1);
    command.option("--no-cache", no_cache, "Read the whole context again for each character");
    command.option("--seed N", seed, "Decides the draws");
    command.parse();

    SavedModel saved(run);
    const Characters characters(saved["alphabet"]);
    LanguageModelConfig config{.tokens = characters.size(), .blocks = {.rotary = true, .fused = true}};
    for (const auto& [name, size] : sizes_of(config)) {
        const std::string& digits = saved[name];
        if (std::from_chars(digits.data(), digits.data() + digits.size(), *size).ec == std::errc()) continue;
        throw Error("{}: its {} is no number", run.string(), name);
    }
    LanguageModel model(Scope(), config);
    saved.load_into(model);

    const Sentence start = characters.encode(prompt.empty() ? "\n" : prompt);
    const auto show = [&](TokenId id) {
        cli::print_text(characters.decode({id}));
        cli::flush_output();
    };
    Random random(seed);
    fmt::print("{}", prompt);
    generate(model, start, length, random, {.sampling = sampling, .cache = !no_cache, .on_token = show});
    fmt::print("\n");
    return 0;
}

#ifndef TESTING  // test.cpp includes this file, and has a main function of its own
int main(int argc, char** argv) {
    return cli::run_only(
        argc, argv,
        {{"train", train, "Train a GPT on a text's characters"}, {"sample", sample, "Continue a prompt"}});
}
#endif
