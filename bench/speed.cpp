// Heed's side of ./run bench: each command makes one measurement and prints it as a line of JSON.
#include <sys/resource.h>

#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>

#include "autograd/parallel.hpp"
#include "cli/command.hpp"
#include "data/corpus.hpp"
#include "models/recipe.hpp"
#include "models/rnnsearch.hpp"
#include "models/translation_model.hpp"
#include "nn/fused/attention.hpp"
#include "nn/fused/gru.hpp"

namespace {

using namespace heed;
using nlohmann::json;

struct Settings {
    std::string work, preset = "tiny", model = "rnnsearch", job;
    std::vector<std::string> corpus;
    Index count = 100, batch_size = 32, length = 50, words = 30'000;
    int threads = 0;
    bool reference = false, profile = false;

    Form form() const { return reference ? Form::reference : Form::fused; }
};

// RNNsearch with the fused GRU and decoder loop, but the reference output layer.
struct FusedDecoderOnly : RNNsearch {
    FusedDecoderOnly(const Scope& scope, const ModelConfig& config)
        : RNNsearch(scope, config, {.cell = make_cell<FusedGRUCell>}) {}

    Tensor loss(const Batch& batch, double smoothing) const override {
        const DecoderState start = encode(batch.source);
        const Tensor features = detail::attend_and_remember(
            dynamic_cast<const GRUCell&>(*decoder_.cell), dynamic_cast<const BahdanauAttention&>(*attention_),
            start.memory, decoder_.embed(batch.previous), start.hidden[0]);
        return cross_entropy(
            decoder_.output(decoder_.read_out(features)), batch.target.ids,
            {.ignore_id = padding_id, .label_smoothing = smoothing, .reduction = Reduction::sum});
    }
};

void register_partly_fused_models() {
    register_translator("fused-gru", [](const Scope& scope, const ModelConfig& config) {
        return std::make_unique<RNNsearch>(scope, config, RNNsearchParts{.cell = make_cell<FusedGRUCell>});
    });
    register_translator("fused-decoder", make_model<FusedDecoderOnly>);
}

double seconds_for(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Index peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return usage.ru_maxrss;
#else
    return usage.ru_maxrss * 1024;
#endif
}

// The floating-point operations in RNNsearch's matrix products, for each real token.
double encoder_work(const ModelConfig& c) {
    return 2.0 * static_cast<double>(2 * c.hidden * (3 * (c.embedding + c.hidden) + c.alignment));
}

double decoder_work(const ModelConfig& c) {
    const Index features = c.embedding + 3 * c.hidden;
    return 2.0 * static_cast<double>(features * (3 * c.hidden + 2 * c.maxout) + c.hidden * c.alignment +
                                     c.maxout * c.target_words);
}

json time_sgemm(const Settings& settings) {
    constexpr Index n = 1024, products = 64;
    const Tensor a = Tensor::ones({n, n}), b = Tensor::ones({n, n});
    const double seconds =
        seconds_for([&] { parallel_for(products, settings.threads, [&](Index) { (void)matmul(a, b); }); });
    return {{"flops", 2.0 * n * n * n * products / seconds}};
}

json time_training(const Settings& settings, const Recipe& recipe, const std::vector<Example>& examples) {
    const auto model = make_translator(recipe.model, settings.form());
    TrainingOptions options = recipe.training;
    options.threads = settings.threads;
    Trainer trainer(*model, examples, options);

    json batches = json::array();
    double work = 0, tokens = 0;
    const auto train = [&](Index steps) {
        work = tokens = 0;
        for (Index step = 0; step < steps; ++step) {
            json batch;
            for (const Index i : trainer.next_batch()) {
                work += 3 * (encoder_work(recipe.model) * static_cast<double>(examples[i].source.size() + 1) +
                             decoder_work(recipe.model) * static_cast<double>(examples[i].target.size() + 1));
                if (settings.job.empty()) continue;
                batch["source"].push_back(examples[i].source);
                batch["target"].push_back(examples[i].target);
            }
            if (!batch.is_null()) batches.push_back(batch);
            tokens += static_cast<double>(trainer.step().target_tokens);
        }
    };
    const Index warmup = 1 + settings.count / 10;
    train(warmup);
    Profile profile;
    if (settings.profile) trainer.profile_into(profile);
    const double seconds = seconds_for([&] { train(settings.count); });
    if (settings.profile) fmt::print(stderr, "{}", to_string(profile));

    const json result{{"tokens_per_second", tokens / seconds},
                      {"work_per_token", work / tokens},
                      {"peak_bytes", peak_bytes()}};
    if (!settings.job.empty()) {
        const ModelConfig& c = recipe.model;
        const json config{{"embedding", c.embedding},
                          {"hidden", c.hidden},
                          {"maxout", c.maxout},
                          {"alignment", c.alignment},
                          {"dropout", c.dropout}};
        std::ofstream(settings.job) << json{{"config", config},
                                            {"source_words", c.source_words},
                                            {"target_words", c.target_words},
                                            {"optimizer", options.optimizer},
                                            {"rate", options.rate},
                                            {"label_smoothing", options.label_smoothing},
                                            {"warmup", warmup},
                                            {"batches", batches}};
    }
    return result;
}

json train_on_corpus(const Settings& settings) {
    Recipe recipe = preset(settings.preset);
    recipe.model.model = settings.model;
    recipe.text.tokenizer = "space";
    std::vector<SentencePair> pairs = read_corpus(settings.corpus).pairs;
    select_pairs(pairs, recipe.pairs, recipe.text);
    const Codecs codecs = learn_codecs(pairs, recipe.text);
    recipe.model.source_words = codecs.source.vocabulary().size();
    recipe.model.target_words = codecs.target.vocabulary().size();
    return time_training(settings, recipe, encode_pairs(pairs, codecs));
}

// One batch of random sentences, all of one length, again and again.
json train_on_random_words(const Settings& settings) {
    Recipe recipe = preset(settings.preset);
    recipe.model.model = settings.model;
    const Index words = recipe.model.source_words = recipe.model.target_words = settings.words;
    Random random;
    std::vector<Example> examples(recipe.training.batch_size);
    for (auto& [source, target] : examples) {
        for (Index i = 0; i < settings.length; ++i) {
            for (Sentence* side : {&source, &target}) {
                side->push_back(static_cast<TokenId>(end_id + 1 + random.below(words - end_id - 1)));
            }
        }
    }
    return time_training(settings, recipe, examples);
}

json time_search(const Settings& settings) {
    const TranslationModel model = load_model(settings.model, settings.form());
    std::vector<Sentence> sources, translations;
    for (const SentencePair& pair : read_corpus(settings.corpus).pairs) {
        if (std::ssize(sources) < settings.count) sources.push_back(model.codecs.source.encode(pair.source));
    }
    const auto translate = [&](const std::vector<Sentence>& some) {
        const SearchOptions options{.batch_size = settings.batch_size, .threads = settings.threads};
        for (const auto& ranked : beam_search(*model.translator, some, options))
            translations.push_back(ranked[0].words);
    };
    translate({sources.begin(),
               sources.begin() + std::min<Index>(settings.batch_size, std::ssize(sources))});  // warm-up
    translations.clear();
    const double seconds = seconds_for([&] {
        if (settings.batch_size > 1) return translate(sources);
        for (const Sentence& source : sources) translate({source});  // never two at once, on any thread
    });

    double work = 0;  // as if all five hypotheses ended with the best one
    for (std::size_t i = 0; i < sources.size(); ++i) {
        work += encoder_work(model.config) * static_cast<double>(sources[i].size() + 1) +
                decoder_work(model.config) * static_cast<double>(1 + 5 * translations[i].size());
    }
    if (!settings.job.empty()) std::ofstream(settings.job) << json{{"sentences", sources}};
    const auto count = static_cast<double>(sources.size());
    return {{"sentences_per_second", count / seconds},
            {"work_per_sentence", work / count},
            {"translations", translations}};
}

}  // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, json (*)(const Settings&)> measurements{
        {"sgemm", time_sgemm},
        {"train", train_on_corpus},
        {"train-random", train_on_random_words},
        {"search", time_search}};
    Settings settings;
    cli::Command command("bench-speed", "Make one measurement for ./run bench", {argv + 1, argv + argc},
                         true);
    command.option("WORK", settings.work, "What to time")
        .required()
        .choices({"sgemm", "train", "train-random", "search"});
    command.option("--corpus CORPUS", settings.corpus, "Tokenised text").at_most(2);
    command.option("--preset NAME", settings.preset, "The recipe to train with").choices(preset_names());
    command.option("--model MODEL", settings.model,
                   "The name of the model to train, or the file to search with");
    command.option("--count N", settings.count, "Steps to train, or sentences to translate").range(1);
    command.option("--length N", settings.length, "Words in a random sentence").range(1, max_sentence_tokens);
    command.option("--words N", settings.words, "Their vocabulary's size").range(5, max_vocabulary_size);
    command.option("--batch-size N", settings.batch_size, "Sentences searched together").range(1);
    command.option("--threads N", settings.threads, "0 for every core");
    command.option("--reference", settings.reference, "Time the reference forms");
    command.option("--profile", settings.profile, "Print training time by operation");
    command.option("--job FILE", settings.job, "Write the same work there, for bench/peer/speed.py");
    command.parse();
    register_partly_fused_models();
    fmt::print("{}\n", measurements.at(settings.work)(settings).dump());
    return 0;
} catch (const cli::HelpShown&) {
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "bench-speed: {}\n", error.what());
    return 1;
}
