// heed export: a model or its LoRA adapters as one file, perhaps of half the size.
#include "cli/commands/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "cli/program/output_files.hpp"
#include "models/translation_model.hpp"
#include "nn/lora.hpp"

namespace heed::cli {

int export_command(Command& command) {
    std::filesystem::path path, adapters_path, out;
    std::string type = "f32";
    bool adapters = false, merge = false;
    add_model(command, path);
    command.option("ADAPTERS", adapters_path, "A file of LoRA adapters to apply to it");
    command.option("--out FILE", out, "The model file to write").required();
    OutputFiles output(command, "--out");
    command.option("--type NAME", type, "How weights are stored; f16 takes half the room")
        .choices({"f32", "f16"});
    command.option("--adapters", adapters, "Write only the LoRA adapters, with their base model's checksum");
    command.option("--merge", merge, "Add the LoRA adapters into the weights");
    command.example("heed export runs/first --type f16 --out first.safetensors");
    command.example("heed export runs/tuned --adapters --out mine.safetensors");
    command.parse();
    if (adapters && merge) throw UsageError("give only one of --adapters, --merge");

    const TranslationModel model = load_model(path);
    if (!adapters_path.empty()) load_adapters(*model.translator, adapters_path);
    if (merge) merge_lora(*model.translator);
    for (const auto& [name, x] : model.translator->parameters()) {
        if (merge && name.ends_with("_lora_a"))
            note(name.substr(0, name.rfind('.')) + " keeps its adapter, because its weight is tied");
    }
    const StoredType stored = type == "f16" ? StoredType::float16 : StoredType::exact;
    adapters ? save_adapters(*model.translator, output.claim(out), stored)
             : save_model(model, output.claim(out), stored);
    note(fmt::format("Wrote {} ({:.1f} MB)", out.string(), file_size(out) / 1e6));
    return 0;
}

}  // namespace heed::cli
