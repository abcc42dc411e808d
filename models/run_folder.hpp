// The folder in which a run keeps its model, checkpoint, log and settings.
#pragma once

#include <filesystem>

#include "models/saved_model.hpp"

namespace heed {

inline constexpr const char* checkpoint_file_name = "checkpoint.safetensors";
inline constexpr const char* log_file_name = "log.jsonl";
inline constexpr const char* settings_file_name = "settings.toml";

// What to do if the folder already holds a run.
enum class IfExists { refuse, resume, overwrite };

// While it exists, no other run can have the folder.
class RunFolder {
public:
    // Makes the folder if need be, and throws if it cannot be used. Nothing in it is changed yet.
    explicit RunFolder(std::filesystem::path path, IfExists if_exists = IfExists::refuse);
    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const char* name) const;

    bool resumes() const;  // there is a checkpoint to go on from

    // A new run calls begin(). If the folder holds an earlier run's model, the new run's files then lie
    // aside, and take the place of the earlier run's only at commit(). Without that call they are removed.
    void begin() const;
    void commit() const;
    bool keeps_earlier_run() const { return aside_; }

private:
    void acquire();
    void release() const;

    std::filesystem::path path_;
    IfExists if_exists_;
    bool created_ = false;
    mutable bool aside_ = false;
    int lock_ = -1;  // a file descriptor
};

}  // namespace heed
