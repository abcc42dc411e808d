// A user of models/, as Heed 0.1.0 had it.
#include "tests/release/program.hpp"

namespace {

const std::vector<SentencePair> pairs{{"a cat", "un chat"},
                                      {"a dog", "un chien"},
                                      {"a black cat", "un chat noir"},
                                      {"Ada sees a dog", "Ada voit un chien"}};

Recipe small_recipe(const std::string& model) {
    return {{model, 0, 0, 8, 12, 8, 6, 0, false, {}},
            {"words", false, 100, 1, 0},
            {50, false, 0},
            {3, 80, 4, "adam", 0.03, "warm-hold-decay", 1, 0.1, 1, 1, 1},
            Form::fused,
            "default",
            0,
            0};
}

void use_trainer() {
    const Codecs codecs = learn_codecs(pairs);
    const std::vector<Example> examples = encode_pairs(pairs, codecs);
    ModelConfig config = small_recipe("lstm").model;
    config.source_words = codecs.source.vocabulary().size();
    config.target_words = codecs.target.vocabulary().size();
    const TrainingOptions options{
        .epochs = 2, .batch_size = 2, .optimizer = "adamw", .threads = 2, .shards = 2};

    LSTM model(Scope(), config), twin(Scope(), config);
    Trainer unmoved(twin, examples, options);
    auto first = std::make_unique<Trainer>(model, examples, options);
    const auto [loss, tokens, norm, rate] = first->step();
    expect(loss == unmoved.step().loss && tokens > 0 && norm > 0 && rate > 0, "StepReport");
    Trainer moved = std::move(*first);
    first.reset();
    Profile profile;
    moved.profile_into(profile);
    expect(moved.next_batch() == unmoved.next_batch() && moved.shards() == 2, "a moved Trainer's next batch");
    while (!moved.finished()) expect(moved.step().loss == unmoved.step().loss, "a moved Trainer goes on");
    expect(moved.steps_done() == 4 && moved.total_steps() == 2 * moved.steps_per_epoch(),
           "a Trainer's steps");
    expect(!profile.empty(), "a Trainer's profile");
    expect(dynamic_cast<AdamW*>(&moved.optimizer()) != nullptr, "adamw is the program's own");
    expect(dynamic_cast<LSTM*>(make_translator(config).get()) != nullptr, "lstm is the program's own");
    expect(!has_fused_form("lstm") && !has_fused_form("transformer"), "with no fused form of another's");
    expect(throws([] { register_translator("lstm", make_model<LSTM>); }), "a name is registered once");

    const Batch batch = make_batch(examples);
    const auto [scores, state, attention] = model.step(batch.previous[0], model.encode(batch.source));
    const auto& [memory, hidden, context, carried, position] = state;
    expect(scores.shape() == Shape{4, config.target_words} && hidden.size() == 2, "Step and DecoderState");
    const auto loss_of = [&](const Translator& some) { return some.loss(batch, 0.1).item(); };
    expect(close_to(loss_of(RNNsearch(Scope(), config)), loss_of(FusedRNNsearch(Scope(), config)), 1e-3) &&
               close_to(loss_of(RNNencdec(Scope(), config)), loss_of(FusedRNNencdec(Scope(), config)), 1e-3),
           "the two forms of each model");
    const Decoder decoder(Scope(), config, 3, make_cell<LSTMCell>);
    expect(decoder.start(hidden[0]).size() == 2, "Decoder");

    const auto [results, notes] =
        check_model(make_model<Transformer>, check_config("transformer"), {1, {"padding"}, {}});
    expect(!results.empty() && CheckReport{results, notes}.failed().empty(), "check_model");
    expect(find_nan([] { return log(Tensor::scalar(-1).with_grad()); }).has_value(), "find_nan");
}

TranslationModel use_run(const std::filesystem::path& path) {
    Index started_at = -1, steps = 0, validations = 0;
    const auto on_start = [&](const RunStart& start) {
        const auto& [description, config, left_out, valid_left_out, samples, unknown, shards, done] = start;
        const auto& [name, length, parameters, training, validation, per_epoch, total] = description;
        const auto& [empty, too_long, repeated, beyond_limit] = left_out;
        expect(name == "rnnsearch" && training == 4 && total == 80 && shards == 1 && empty == 0, "RunStart");
        started_at = done;
    };
    const auto on_validation = [&](const LogPoint&, bool) { ++validations; };
    const auto on_step = [&](Index, const StepReport&, const TranslationModel&) { ++steps; };
    const Recipe recipe = small_recipe("rnnsearch");
    {
        const RunFolder folder(path);
        const RunOptions options{pairs,   false,    &folder,       0,      30, nullptr,
                                 nullptr, on_start, on_validation, on_step};
        expect(!run_training(recipe, pairs, options).finished && steps == 30, "a run pauses");
    }
    const RunFolder folder(path, IfExists::resume);
    expect(folder.resumes() && std::filesystem::exists(folder / checkpoint_file_name), "RunFolder");
    auto [model, best, steps_done, seconds, finished] =
        run_training(recipe, pairs, {.validation = pairs, .folder = &folder, .on_start = on_start});
    expect(finished && steps_done == 80 && started_at == 30 && validations > 0, "a run resumes");
    const auto [description, training, validation, log_seconds, log_finished] = read_run_log(path);
    const auto [step, epoch, at_seconds, loss] = validation.back();
    expect(log_finished && step == 80 && best && loss < validation.front().loss, "the log");
    return std::move(model);
}

void use_model(const TranslationModel& model, const std::filesystem::path& scratch) {
    save_model(model, scratch / "saved");
    const auto [config, codecs, translator] = load_model(scratch / "saved", Form::reference);
    expect(model_format_version >= 1 && config.hidden == 12, "load_model");
    const Sentence source = codecs.source.encode("a black cat");
    const Hypothesis best = beam_search(*translator, {source}, {3, 1, 0, true, 32, 1})[0][0];
    const auto& [words, log_probability, ranked_by, attention] = best;
    expect(codecs.target.decode(words) == "un chat noir" && words == greedy_search(*translator, source),
           "search");
    const auto [forced, no_attention] = score(*translator, {{source, words}}, {false, 32, 1})[0];
    expect(close_to(forced, log_probability, 1e-4), "score agrees with search");
    expect(model.translate("a dog", {.beam = 2}) == "un chien", "translate");
    write_atomically(scratch / "words", "cat chat\ndog chien\n");
    const Dictionary dictionary = read_dictionary(scratch / "words");
    expect(dictionary.at("dog") == "chien" && has_attention(*translator), "read_dictionary");
    expect(replace_unknown_words(codecs, "a black cat", best, dictionary) == "un chat noir",
           "nothing unknown");
    expect(strongest_links(attention_map(model, "a cat", {}, Units::words)).size() == 2, "attention_map");
    const Evaluation evaluation = evaluate(model, pairs, {{.threads = 1}, {}, false, {}, {}, Units::words});
    const auto [kept, names] = names_kept(pairs, evaluation.translations);
    expect(close_to(evaluation.bleu.score, 100) && kept == 1 && names == 1, "evaluate");
    expect(has(as_json(TestResult{evaluation, {kept, names}, {}}), "\"bleu\""), "as_json");
}

}  // namespace

void use_models(const std::filesystem::path& scratch) {
    use_trainer();
    use_model(use_run(scratch / "run"), scratch);
    expect(preset("paper").model.hidden == 1000, "preset");
    expect(train(small_recipe("rnnencdec"), pairs).translate("a cat") == "un chat", "train");
}
