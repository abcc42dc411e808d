#include "models/model_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/files/json_object.hpp"
#include "models/run_folder.hpp"

namespace heed {
namespace detail {
namespace {

const std::string& entry(const Strings& metadata, const std::string& key) {
    const auto found = metadata.find(key);
    if (found == metadata.end()) throw Error("not a Heed model: its metadata has no {}", key);
    return found->second;
}

void require_known_version(const std::string& text) {
    Index version = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, version).ptr != end || version < 1) {
        throw Error("its format_version is \"{}\"; it must be a whole number from 1", text.substr(0, 20));
    }
    if (version > model_format_version) {
        throw Error("its format_version is {}, and this Heed reads up to {}; it needs a newer Heed", version,
                    model_format_version);
    }
}

// Parameters take the file's tensors as they are, so nothing is initialised or copied, and a config that
// asks for more than the file holds fails before it allocates anything.
std::unique_ptr<Translator> translator_from(const std::map<std::string, Tensor>& tensors,
                                            const ModelConfig& config, Form form) {
    std::unique_ptr<Translator> translator = make_translator(config, form, Scope({.stored = tensors}));
    std::map<std::string, Tensor> unused = tensors;
    for (const NamedTensor& named : translator->parameters()) unused.erase(named.name);
    if (!unused.empty()) {
        throw Error("the tensor '{}' is no part of the model {}", unused.begin()->first, config.model);
    }
    require_finite(translator->parameters());
    translator->eval();
    return translator;
}

}  // namespace

void require_finite(const std::vector<NamedTensor>& tensors) {
    for (const auto& [name, tensor] : tensors) {
        const std::span<float> values = tensor.values<float>();
        if (!std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); })) {
            throw Error("the tensor '{}' holds a number that is not finite", name);
        }
    }
}

Strings model_metadata(const TranslationModel& model) {
    const ModelConfig& config = model.config;
    const CodecOptions& text = model.codecs.source.options();
    Strings metadata = to_metadata(model.codecs);
    metadata["format_version"] = std::to_string(model_format_version);
    metadata["config"] = JsonObject::write({{"model", config.model},
                                            {"embedding", config.embedding},
                                            {"hidden", config.hidden},
                                            {"maxout", config.maxout},
                                            {"alignment", config.alignment},
                                            {"dropout", config.dropout},
                                            {"tie_embeddings", config.tie_embeddings},
                                            {"options", config.options},
                                            {"tokenizer", text.tokenizer},
                                            {"lowercase", text.lowercase}});
    return metadata;
}

TranslationModel model_from_metadata(const Strings& metadata) {
    require_known_version(entry(metadata, "format_version"));
    const JsonObject json(entry(metadata, "config"), "its config");
    TranslationModel model;
    model.codecs = codecs_from_metadata(metadata, {.tokenizer = json.get<std::string>("tokenizer"),
                                                   .lowercase = json.get_or("lowercase", false)});
    model.config = {.model = json.get<std::string>("model"),
                    .source_words = model.codecs.source.vocabulary().size(),
                    .target_words = model.codecs.target.vocabulary().size(),
                    .embedding = json.get<Index>("embedding"),
                    .hidden = json.get<Index>("hidden"),
                    .maxout = json.get<Index>("maxout"),
                    .alignment = json.get<Index>("alignment"),
                    .dropout = json.get_or("dropout", 0.0),
                    .tie_embeddings = json.get_or("tie_embeddings", false),
                    .options = json.get_or("options", Strings())};
    validate(model.config);
    return model;
}

TranslationModel read_model(SafetensorsReader& file, const std::string& name, Form form) {
    const auto naming_the_file = [&](const auto& action) {
        try {
            action();
        } catch (const Error& error) {
            throw Error("{}: {}", name, error.what());
        }
    };
    TranslationModel model;
    naming_the_file([&] {
        model = model_from_metadata(file.metadata());
        if (file.metadata().contains("run")) {
            throw Error("this is a checkpoint, for resuming a run; the run's model is {}", model_file_name);
        }
        for (const auto& [tensor, stored] : file.entries()) {
            if (stored.dtype == DType::float32) continue;
            throw Error("the tensor '{}' is {}; it must be float32", tensor, to_string(stored.dtype));
        }
    });
    const std::map<std::string, Tensor> tensors = file.read_all();
    naming_the_file([&] { model.translator = translator_from(tensors, model.config, form); });
    return model;
}

}  // namespace detail

TranslationModel load_model(const std::filesystem::path& path, Form form) {
    std::filesystem::path file = path;
    std::error_code ignored;  // opening the file says what is wrong
    if (std::filesystem::is_directory(path, ignored)) {
        file /= model_file_name;
        if (!std::filesystem::exists(file, ignored)) {
            throw Error("{}: the folder has no {}; it is not a run folder, or its run has saved no model yet",
                        path.string(), model_file_name);
        }
    }
    SafetensorsReader reader(file);
    return detail::read_model(reader, file.string(), form);
}

void save_model(const TranslationModel& model, const std::filesystem::path& path) {
    if (!model.translator) throw Error("save_model: the model has no translator");
    const ModelConfig& config = model.config;
    if (config.source_words != model.codecs.source.vocabulary().size() ||
        config.target_words != model.codecs.target.vocabulary().size()) {
        throw Error("save_model: the config has {} source and {} target words, the vocabularies {} and {}",
                    config.source_words, config.target_words, model.codecs.source.vocabulary().size(),
                    model.codecs.target.vocabulary().size());
    }
    std::vector<NamedTensor> tensors = model.translator->parameters();
    for (NamedTensor& named : tensors) named.tensor = named.tensor.detach().to(DType::float32);
    detail::require_finite(tensors);
    std::error_code ignored;
    write_safetensors(std::filesystem::is_directory(path, ignored) ? path / model_file_name : path, tensors,
                      detail::model_metadata(model));
}

}  // namespace heed
