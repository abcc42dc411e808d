#include "cli/program/output_files.hpp"

#include <deque>
#include <fstream>

#include "models/run_folder.hpp"
#include "nn/atomic_file.hpp"
#include "viz/plot.hpp"

namespace heed::cli {
namespace {

namespace fs = std::filesystem;

// Any text could be one side of a corpus, so only what Heed has drawn or measured is known to be safe to
// replace.
bool loses_nothing(const fs::path& path, std::string_view contents) {
    std::string start(std::max<std::size_t>(contents.size() + 1, 64 << 10), '\0');
    start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    const auto has = [&](const char* text) { return start.find(text) != std::string::npos; };
    const bool is_heat_map = start.find("\n\n") == start.find('\n') && has("\n\n ") && has("</s> ");
    return file_size(path) == 0 || (!start.empty() && start == contents) || is_heat_map ||
           start.starts_with("<svg") || start.starts_with("<!DOCTYPE html>") ||
           has(R"("bleu_signature": ")") || has(R"(],"weights":[)");
}

}  // namespace

OutputFiles::OutputFiles(Command& command, std::string option)
    : command_(command), option_(std::move(option)) {
    command.option("--overwrite", overwrite_, "Let " + option_ + " replace a model, a corpus or other text");
}

void OutputFiles::require_no_input(const fs::path& path) const {
    if (!path.empty() && (!path.has_filename() || is_directory(path)))
        throw UsageError("{} is a folder; give the name of a file to write", path.string());
    if (!is_regular_file(path)) return;
    std::vector<std::string> inputs{"/dev/stdin"};
    for (const auto& [name, values] : command_.values()) {
        if (name != option_) inputs.insert(inputs.end(), values.begin(), values.end());
    }
    for (const fs::path input : inputs) {
        for (const fs::path& file : {input, input / model_file_name, input / checkpoint_file_name,
                                     input / log_file_name, input / settings_file_name}) {
            if (std::error_code missing; equivalent(path, file, missing))
                throw UsageError("{} is an input of this command; give another file to write", path.string());
        }
    }
}

fs::path OutputFiles::claim(const fs::path& path, std::string_view contents) const {
    require_no_input(path);
    if (is_regular_file(path) && !overwrite_ && !loses_nothing(path, contents))
        throw Error("{} exists; choose another name, or replace it with --overwrite", path.string());
    std::error_code shows_on_writing;
    create_directories(path.parent_path(), shows_on_writing);
    return is_symlink(path) ? weakly_canonical(path) : path;
}

void OutputFiles::write(const std::map<fs::path, std::string>& files) const {
    std::deque<AtomicFile> written;
    for (const auto& [path, contents] : files) {
        if (is_other(path)) {
            save_text(path, contents);  // a pipe or a terminal cannot be replaced
        } else {
            written.emplace_back(claim(path, contents)).write(contents);
        }
    }
    for (AtomicFile& file : written) file.commit();
}

}  // namespace heed::cli
