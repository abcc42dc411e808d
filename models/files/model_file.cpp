#include "models/model_file.hpp"

#include <charconv>
#include <cmath>

#include "autograd/kernels/dispatch.hpp"
#include "models/ensemble.hpp"
#include "models/files/json.hpp"
#include "models/fit.hpp"
#include "models/float16.hpp"
#include "models/pretrained/pretrained.hpp"
#include "models/run/model_settings.hpp"
#include "models/run_folder.hpp"
#include "nn/float16.hpp"
#include "nn/io/checksum.hpp"
#include "nn/serialize.hpp"

namespace heed {
namespace detail {
namespace {

// `path` itself, or the model of the run in it.
std::filesystem::path model_file_in(const std::filesystem::path& path) {
    std::error_code ignored;  // opening the file says what is wrong
    if (!std::filesystem::is_directory(path, ignored)) return path;
    if (std::filesystem::exists(path / model_file_name, ignored)) return path / model_file_name;
    throw Error("{}: the folder has no {}; it is not a run folder, or its run has saved no model yet",
                path.string(), model_file_name);
}

template <typename Action>
auto naming(const std::string& file, const Action& action) try {
    return action();
} catch (const Error& error) {
    throw Error("{}: {}", file, error.what());
}

void require_model(const Strings& metadata) {
    require_known_version(metadata);
    if (metadata.contains("run"))
        throw Error("this is a checkpoint, for resuming a run; the run's model is {}", model_file_name);
}

// All but the translator.
TranslationModel model_from_metadata(const Strings& metadata) {
    require_known_version(metadata);
    if (!metadata.contains("config")) throw Error("not a translator: its metadata has no config");
    const JsonFields fields(metadata.at("config"), "its config");
    TranslationModel model;
    for_each_setting(model.config, [&]<typename T>(const ModelSetting& setting, T& value) {
        if (setting.required || fields.json.contains(setting.key)) value = fields.get<T>(setting.key);
    });
    const bool lowercase = fields.json.contains("lowercase") && fields.get<bool>("lowercase");
    model.codecs = codecs_from_metadata(
        metadata, {.tokenizer = fields.get<std::string>("tokenizer"), .lowercase = lowercase});
    model.config.source_words = model.codecs.source.vocabulary().size();
    model.config.target_words = model.codecs.target.vocabulary().size();
    validate(model.config);
    return model;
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

void write_model(const TranslationModel& model, const std::filesystem::path& path, bool as_float16) {
    if (!model.translator) throw Error("save_model: the model has no translator");
    if (dynamic_cast<const Ensemble*>(model.translator.get()))
        throw Error("save_model: an ensemble has no file; save its members");
    const ModelConfig& config = model.config;
    if (config.source_words != model.codecs.source.vocabulary().size() ||
        config.target_words != model.codecs.target.vocabulary().size()) {
        throw Error("save_model: the config has {} source and {} target words, the vocabularies {} and {}",
                    config.source_words, config.target_words, model.codecs.source.vocabulary().size(),
                    model.codecs.target.vocabulary().size());
    }
    std::vector<NamedTensor> tensors = model.translator->parameters();
    for (NamedTensor& named : tensors) named.tensor = named.tensor.detach().to(DType::float32);
    std::error_code ignored;
    write_weights(std::filesystem::is_directory(path, ignored) ? path / model_file_name : path, tensors,
                  with_settings(model_metadata(model), *model.translator), as_float16);
}

}  // namespace

void require_known_version(const Strings& metadata) {
    if (!metadata.contains("format_version"))
        throw Error("not a Heed model: its metadata has no format_version");
    const std::string& text = metadata.at("format_version");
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

void require_finite(const std::vector<NamedTensor>& tensors) {
    for (const auto& [name, tensor] : tensors) {
        kernels::detail::for_float_type(tensor.dtype(), [&, &which = name, &x = tensor]<typename T>(T) {
            for (const T value : x.values<T>()) {
                if (!std::isfinite(value))
                    throw Error("the tensor '{}' holds a number that is not finite", which);
            }
        });
    }
}

void write_weights(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                   Strings metadata, bool as_float16) {
    require_finite(tensors);
    std::vector<NamedTensor> as_read = tensors;
    if (as_float16) {
        for (NamedTensor& named : as_read) named.tensor = rounded_to_float16(named.tensor);
    }
    metadata["format_version"] = std::to_string(model_format_version);
    metadata["checksum"] = checksum_of(metadata, as_read);
    (as_float16 ? write_safetensors_float16 : write_safetensors)(path, tensors, metadata);
}

Strings model_metadata(const TranslationModel& model) {
    Fields fields;
    for_each_setting(model.config, [&](const ModelSetting& setting, const auto& value) {
        fields.emplace_back(setting.key, value);
    });
    fields.emplace_back("tokenizer", model.codecs.source.options().tokenizer);
    fields.emplace_back("lowercase", model.codecs.source.options().lowercase);
    Strings metadata = to_metadata(model.codecs);
    metadata["config"] = json_line(fields);
    return metadata;
}

TranslationModel describe_model(const std::filesystem::path& path) {
    const std::filesystem::path file = model_file_in(path);
    const SafetensorsReader reader = open_model(file);
    return naming(file, [&] { return model_from_metadata(reader.metadata()); });
}

TranslationModel read_model(SafetensorsReader& file, const std::string& name, Form form) {
    TranslationModel model = naming(name, [&] {
        require_model(file.metadata());
        for (const auto& [tensor, stored] : file.entries()) {
            if (stored.dtype == DType::float32) continue;
            throw Error("the tensor '{}' is {}; it must be float32, F16 or BF16", tensor,
                        to_string(stored.dtype));
        }
        return model_from_metadata(file.metadata());
    });
    const std::map<std::string, Tensor> tensors = file.read_all();
    model.translator = naming(name, [&] { return translator_from(tensors, model.config, form); });
    require_intact(file, tensors);
    require_same_settings(file, *model.translator);
    return model;
}

}  // namespace detail

SavedModel::SavedModel(const std::filesystem::path& path)
    : path_(detail::model_file_in(path)), file_(detail::open_model(path_)) {
    detail::naming(path_, [&] { detail::require_model(metadata()); });
}

const std::string& SavedModel::operator[](const std::string& key) const {
    if (metadata().contains(key)) return metadata().at(key);
    throw Error("{}: its metadata has no {}; was it saved by another program?", path_.string(), key);
}

void SavedModel::load_into(Module& model) {
    detail::load_parameters(file_, model);
    detail::naming(path_, [&] { detail::require_finite(model.parameters()); });
    model.eval();
}

TranslationModel load_model(const std::filesystem::path& path, Form form) {
    const std::filesystem::path file = detail::model_file_in(path);
    SafetensorsReader reader = detail::open_model(file);
    return detail::read_model(reader, file.string(), form);
}

void save_model(const TranslationModel& model, const std::filesystem::path& path) {
    detail::write_model(model, path, /*as_float16=*/false);
}

void save_model_float16(const TranslationModel& model, const std::filesystem::path& path) {
    detail::write_model(model, path, /*as_float16=*/true);
}

}  // namespace heed
