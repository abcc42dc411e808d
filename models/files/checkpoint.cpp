#include "models/files/checkpoint.hpp"

#include "autograd/parallel.hpp"
#include "models/files/json.hpp"
#include "nn/io/checksum.hpp"

namespace heed::detail {
namespace {

Error damaged() {
    return Error(
        "it does not match its checksum, so it is damaged. Go on from the run's model with --init, or start "
        "again");
}

std::string state_text(const RunState& state) {
    const LogPoint best = state.best.value_or(LogPoint());
    return json_line({{"revision", state.revision},
                      {"step", state.step},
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
    const JsonFields json(metadata.at("run"), "its run");
    RunState state{.settings = json.get<Strings>("settings"),
                   .shards = json.get<Index>("shards"),
                   .step = json.get<Index>("step"),
                   .seconds = json.get<double>("seconds"),
                   .window = {.loss = json.get<double>("window_loss"),
                              .tokens = json.get<Index>("window_tokens"),
                              .start_seconds = json.get<double>("window_start_seconds")},
                   .revision = json.json.contains("revision") ? json.get<Index>("revision") : 0};
    const LogPoint best{.step = json.get<Index>("best_step"),
                        .epoch = json.get<double>("best_epoch"),
                        .seconds = json.get<double>("best_seconds"),
                        .loss = json.get<double>("best_loss")};
    if (best.step > 0 || best.loss != 0) state.best = best;
    if (state.step < 0 || state.shards < 1 || state.shards > max_threads) {
        throw Error("no run can be at step {} with {} shards", state.step, state.shards);
    }
    return state;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                      Strings metadata, const RunState& state) {
    metadata["run"] = state_text(state);
    write_weights(path, tensors, metadata);
}

CheckpointReader::CheckpointReader(const std::filesystem::path& path) : path_(path), file_(path) {
    try {
        require_known_version(file_.metadata());
        state_ = state_in(file_.metadata());
        if (!metadata_is_intact(file_.metadata())) throw damaged();
    } catch (const Error& error) {
        throw Error("{}: {}", path_.string(), error.what());
    }
}

void CheckpointReader::require_same(const Strings& settings, const Strings& assumed, Index shards) const {
    std::string differences;
    const auto compare = [&](const std::string& name, const auto& then, const auto& now) {
        if (then != now) differences += fmt::format("; {} was {} and is now {}", name, then, now);
    };
    Strings before = state_.settings;
    before.insert(assumed.begin(), assumed.end());
    for (const auto& [name, now] : settings) before.try_emplace(name, "not set");
    for (const auto& [name, then] : before)
        compare(name, then, settings.contains(name) ? settings.at(name) : "unknown to this program");
    if (shards != 0) compare("--shards", state_.shards, shards);
    if (differences.empty()) return;
    throw Error("cannot resume the run in {}: {}", path_.parent_path().string(), differences.substr(2));
}

void CheckpointReader::read_into(const std::vector<NamedTensor>& tensors) {
    file_.read_into(tensors);
    try {
        require_finite(tensors);
        std::map<std::string, Tensor> as_stored;  // a converted tensor must be read again
        for (const auto& [name, tensor] : tensors) {
            if (tensor.dtype() == file_.entries().at(name).dtype) as_stored[name] = tensor;
        }
        if (!is_intact(file_, as_stored)) throw damaged();
    } catch (const Error& error) {
        throw Error("{}: {}", path_.string(), error.what());
    }
}

}  // namespace heed::detail
