#include "models/run/model_settings.hpp"

#include "models/run/limits.hpp"

namespace heed {
namespace {

std::string text_of(const auto& value) { return fmt::to_string(value); }

std::string text_of(const std::map<std::string, std::string>& options) {
    std::string text;
    for (const auto& [name, value] : options) text += fmt::format(" {}={}", name, value);
    return text.empty() ? "none" : text.substr(1);
}

void require_in_range(const std::string&, const auto&) {}

void require_in_range(const std::string& key, const Index& size) {
    detail::require_between("the " + key + " size", size, 1, max_layer_size);
}

void require_in_range(const std::string& key, const double& share) {
    if (!(share >= 0 && share < 1))
        throw Error("{} is {}; it must be at least 0 and less than 1", key, share);
}

}  // namespace

void validate(const ModelConfig& config) {
    detail::for_each_setting(
        config, [](const auto& setting, const auto& value) { require_in_range(setting.key, value); });
    detail::require_between("the source vocabulary's size", config.source_words, 0, max_vocabulary_size);
    detail::require_between("the target vocabulary's size", config.target_words, 0, max_vocabulary_size);
    if (config.tie_embeddings && config.maxout != config.embedding) {
        throw Error("tied embeddings need the maxout size ({}) to equal the embedding size ({})",
                    config.maxout, config.embedding);
    }
}

std::map<std::string, std::string> detail::texts_by_flag(const ModelConfig& config) {
    std::map<std::string, std::string> texts;
    for_each_setting(config,
                     [&](const auto& setting, const auto& value) { texts[setting.flag()] = text_of(value); });
    return texts;
}

}  // namespace heed
