// heed export: a model as one file, perhaps of half the size.
#include "cli/commands/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "cli/program/output_files.hpp"
#include "models/translation_model.hpp"

namespace heed::cli {

int export_command(Command& command) {
    std::filesystem::path path, out;
    std::string type = "f32";
    add_model(command, path);
    command.option("--out FILE", out, "The model file to write").required();
    OutputFiles output(command, "--out");
    command.option("--type NAME", type, "How weights are stored; f16 takes half the room")
        .choices({"f32", "f16"});
    command.example("heed export runs/first --type f16 --out first.safetensors");
    command.parse();

    const TranslationModel model = load_model(path);
    save_model(model, output.claim(out), type == "f16" ? StoredType::float16 : StoredType::exact);
    note(fmt::format("Wrote {} ({:.1f} MB)", out.string(), file_size(out) / 1e6));
    return 0;
}

}  // namespace heed::cli
