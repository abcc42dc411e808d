// Any bytes, read as a model file. Whatever loads must translate. Seed it with tests/models/format-1/.
#include "models/translation_model.hpp"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace heed;
    try {
        SafetensorsReader file(std::make_unique<std::istringstream>(std::string(data, data + size)), "input");
        const Form form = size % 2 == 0 ? Form::reference : Form::fused;
        const TranslationModel model = load_model(SavedModel(std::move(file)), form);
        model.translate("The cat sleeps.", {.beam = 2, .max_length = 3, .threads = 1});
    } catch (const Error&) {
        return 0;  // refused in words; any other exception is a finding
    }
    return 0;
}
