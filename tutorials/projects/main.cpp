// The `heed` command with the projects' models and optimizer, and one more subcommand: sample.
#include "heed.hpp"
#include "tutorials/projects/projects.hpp"
#include "tutorials/projects/sampling/sampling.hpp"

namespace {

using namespace heed;

int sample_command(cli::Command& command) {
    std::filesystem::path path;
    double temperature = 1;
    std::uint64_t seed = 1;
    cli::add_model(command, path);
    command.option("--temperature T", temperature, "Divides the scores; lower is closer to greedy search")
        .range(0.001, 1000);
    command.option("--seed N", seed, "Decides the draws");
    command.parse();

    const TranslationModel model = load_model(path, Form::fused);
    Index number = 0;
    for (const std::string& line : read_lines("-")) {
        Random random(seed, {++number});
        const Sentence source = model.codecs.source.encode(line);
        if (std::ssize(source) > max_sentence_tokens) {
            throw Error("line {} has {} tokens; the limit is {}", number, source.size(), max_sentence_tokens);
        }
        const Sentence words =
            source.empty() ? source : projects::sample(*model.translator, source, temperature, random);
        fmt::print("{}\n", model.codecs.target.decode(words));
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    projects::register_all();
    return cli::run(argc, argv, {.form = Form::fused},
                    {{"sample", sample_command, "Translate standard input by drawing each word at random"}});
}
