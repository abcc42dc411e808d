#include "models/files/checkpoint.hpp"

#include "autograd/parallel.hpp"
#include "models/files/json_object.hpp"

namespace heed::detail {
namespace {

// FNV-1a, over the text as read: a corpus may be moved, renamed or compressed between sittings.
std::string fingerprint(const std::vector<SentencePair>& pairs) {
    if (pairs.empty()) return "none";
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const SentencePair& pair : pairs) {
        for (const unsigned char byte : pair.source + '\t' + pair.target + '\n') {
            hash = (hash ^ byte) * 0x100000001b3;
        }
    }
    return fmt::format("{} pairs with checksum {:016x}", pairs.size(), hash);
}

std::string state_text(const RunState& state) {
    const LogPoint best = state.best.value_or(LogPoint());
    return JsonObject::write({{"step", state.step},
                              {"shards", state.shards},
                              {"seconds", state.seconds},
                              {"best_step", best.step},
                              {"best_epoch", best.epoch},
                              {"best_seconds", best.seconds},
                              {"best_loss", best.loss},
                              {"window_loss", state.window.loss},
                              {"window_tokens", state.window.tokens},
                              {"window_start_seconds", state.window.start_seconds},
                              {"settings", state.settings}});
}

RunState state_in(const Strings& metadata) {
    if (!metadata.contains("run")) throw Error("not a checkpoint: its metadata has no run");
    const JsonObject json(metadata.at("run"), "its run");
    RunState state{.settings = json.get<Strings>("settings"),
                   .shards = json.get<Index>("shards"),
                   .step = json.get<Index>("step"),
                   .seconds = json.get<double>("seconds"),
                   .window = {.loss = json.get<double>("window_loss"),
                              .tokens = json.get<Index>("window_tokens"),
                              .start_seconds = json.get<double>("window_start_seconds")}};
    const LogPoint best{.step = json.get<Index>("best_step"),
                        .epoch = json.get<double>("best_epoch"),
                        .seconds = json.get<double>("best_seconds"),
                        .loss = json.get<double>("best_loss")};
    if (best.step > 0) state.best = best;
    if (state.step < 0 || state.shards < 1 || state.shards > max_threads) {
        throw Error("no run can be at step {} with {} shards", state.step, state.shards);
    }
    return state;
}

}  // namespace

Strings settings_of(const Recipe& recipe, const std::vector<SentencePair>& training,
                    const std::vector<SentencePair>& validation) {
    std::string options;
    for (const auto& [name, value] : recipe.model.options) {
        options += fmt::format("{}{}={}", options.empty() ? "" : " ", name, value);
    }
    const bool fused = recipe.form == Form::fused && has_fused_form(recipe.model.model);
    const auto text = [](const auto& value) { return fmt::format("{}", value); };
    return {{"--model", recipe.model.model},
            {"--embedding", text(recipe.model.embedding)},
            {"--hidden", text(recipe.model.hidden)},
            {"--maxout", text(recipe.model.maxout)},
            {"--alignment", text(recipe.model.alignment)},
            {"--dropout", text(recipe.model.dropout)},
            {"--tie-embeddings", text(recipe.model.tie_embeddings)},
            {"--option", options.empty() ? "none" : options},
            {"--tokenizer", recipe.text.tokenizer},
            {"--lowercase", text(recipe.text.lowercase)},
            {"--vocabulary-size", text(recipe.text.max_words)},
            {"--min-count", text(recipe.text.min_count)},
            {"--bpe-merges", text(recipe.text.bpe_merges)},
            {"--max-length", text(recipe.pairs.max_length)},
            {"--distinct", text(recipe.pairs.distinct)},
            {"--max-pairs", text(recipe.pairs.max_pairs)},
            {"--epochs", recipe.training.max_steps > 0 ? "unused" : text(recipe.training.epochs)},
            {"--max-steps", text(recipe.training.max_steps)},
            {"--batch-size", text(recipe.training.batch_size)},
            {"--optimizer", recipe.training.optimizer},
            {"--rate", text(recipe.training.rate)},
            {"--schedule", recipe.training.schedule},
            {"--clip", text(recipe.training.clip)},
            {"--label-smoothing", text(recipe.training.label_smoothing)},
            {"--seed", text(recipe.training.seed)},
            {"--reference", text(!fused)},
            {"--initialization", recipe.initialization},
            {"--average", text(recipe.average)},
            {"--valid-every", text(recipe.valid_every)},
            {"the training data", fingerprint(training)},
            {"the validation data", fingerprint(validation)}};
}

void write_checkpoint(const std::filesystem::path& path, const TranslationModel& model, const RunState& state,
                      const std::vector<NamedTensor>& tensors) {
    Strings metadata = model_metadata(model);
    metadata["run"] = state_text(state);
    write_safetensors(path, tensors, metadata);
}

CheckpointReader::CheckpointReader(const std::filesystem::path& path) : path_(path), file_(path) {
    try {
        codecs_ = model_from_metadata(file_.metadata()).codecs;
        state_ = state_in(file_.metadata());
    } catch (const Error& error) {
        throw Error("{}: {}", path_.string(), error.what());
    }
}

void CheckpointReader::require_same(const Strings& settings, Index shards) const {
    std::string differences;
    const auto compare = [&](const std::string& name, const auto& then, const auto& now) {
        if (then != now) differences += fmt::format("; {} was {} and is now {}", name, then, now);
    };
    for (const auto& [name, then] : state_.settings) {
        compare(name, then, settings.contains(name) ? settings.at(name) : "unknown to this Heed");
    }
    if (shards != 0) compare("--shards", state_.shards, shards);
    if (differences.empty()) return;
    throw Error("cannot resume the run in {}: {}", path_.parent_path().string(), differences.substr(2));
}

void CheckpointReader::read_into(const std::vector<NamedTensor>& tensors) {
    file_.read_into(tensors);
    try {
        require_finite(tensors);
    } catch (const Error& error) {
        throw Error("{}: {}", path_.string(), error.what());
    }
}

}  // namespace heed::detail
