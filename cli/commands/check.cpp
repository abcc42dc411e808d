// heed check: looks for the faults that let a model train, only worse.
#include "models/check.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/common.hpp"
#include "cli/options/models.hpp"
#include "models/layer_statistics.hpp"
#include "models/translation_model.hpp"

namespace heed::cli {

int check_command(Command& command) {
    std::filesystem::path model_path;
    ModelConfig config = check_config(/*model=*/"");
    std::vector<std::string> model_options;
    CheckOptions options;
    command.option("MODEL", model_path, "A run folder or a model file, in place of --model");
    detail::add_model_settings(command, config, model_options);
    FormFlag form(command);
    command.option("--only CHECK", options.only, "Run only this check").choices(check_names()).repeated();
    command.option("--skip CHECK", options.skip, "Leave out this check").choices(check_names()).repeated();
    command.option("--seed N", options.seed, "Decides the weights and the sentences");
    command.example("heed check --model rnnsearch --reference");
    command.example("heed check runs/first");
    command.parse();

    if (command.given("MODEL") == command.given("--model")) throw UsageError("give either MODEL or --model");
    TranslationModel trained;
    if (command.given("MODEL")) {
        for (const char* flag :
             {"--option", "--tie-embeddings", "--share-embeddings", "--layers", "--heads"}) {
            if (command.given(flag))
                throw UsageError("MODEL has its own settings; {} goes with --model", flag);
        }
        trained = load_model(model_path, form.value());
        config.model = trained.config.model;
        config.options = trained.config.options;
        config.layers = trained.config.layers;
        config.heads = trained.config.heads;
        config.tie_embeddings = trained.config.tie_embeddings;
        config.share_embeddings = trained.config.share_embeddings;
    } else {
        config.options = parse_model_options(model_options);
    }

    if (config.share_embeddings) config.source_words = config.target_words;
    const bool fused = form.value() == Form::fused && has_fused_form(config.model);
    const CheckReport report = check_model(config, form.value(), options);
    fmt::print("A small new {}{}\n{}", config.model, fused ? ", in its fused form" : "", to_string(report));
    std::vector<std::string> failed = report.failed();
    if (trained.translator && failed.empty()) {
        CheckReport weights = check_weights(*trained.translator, trained.config, options);
        const auto ran_layers = [](const CheckResult& result) {
            return result.name == "layers" && result.skipped.empty();
        };
        weights.notes.clear();  // the same as above
        if (!weights.results.empty()) fmt::print("\nThe trained weights\n{}", to_string(weights));
        if (std::ranges::any_of(weights.results, ran_layers)) {
            fmt::print("\nIts layers, on sentences of common words\n{}",
                       to_string(layer_statistics(*trained.translator, trained.config, options.seed)));
        }
        failed = weights.failed();
    }

    if (failed.empty()) {
        fmt::print("\nNo fault found.\n");
        return 0;
    }
    fmt::print("\nFailed: {}. See docs/debugging.md.\n", fmt::join(failed, ", "));
    return 1;
}

}  // namespace heed::cli
