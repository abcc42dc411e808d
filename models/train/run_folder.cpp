#include "models/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "autograd/error.hpp"
#include "models/train/ranks.hpp"

namespace heed {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_file_name = ".lock";
constexpr const char* aside_folder_name = ".new";

// A checkpoint beside another run's model could not be resumed exactly. So it is the first to go, and the
// last to come.
constexpr std::array run_files{checkpoint_file_name, model_file_name, log_file_name, settings_file_name};

}  // namespace

RunFolder::RunFolder(fs::path path, IfExists if_exists) : path_(std::move(path)), if_exists_(if_exists) {
    if (!detail::ranks().is_first()) return;  // the others only read
    try {
        acquire();
        for (const char* name : run_files) {
            if (if_exists != IfExists::refuse || !fs::exists(*this / name)) continue;
            throw Error(
                "{} already holds a run (it has a {}); continue it with --resume, replace it with "
                "--overwrite, or choose another folder",
                path_.string(), name);
        }
        // A run saves a checkpoint before its first model, so somebody has removed it.
        if (if_exists == IfExists::resume && fs::exists(*this / model_file_name) && !resumes()) {
            throw Error(
                "{} holds a model but no {} to resume from; replace the model with --overwrite, or "
                "choose another folder",
                path_.string(), checkpoint_file_name);
        }
    } catch (...) {
        release();
        throw;
    }
}

RunFolder::~RunFolder() { release(); }

// The system drops the lock when the process ends, however it ends, so none is ever left to clean up.
void RunFolder::acquire() {
    std::error_code error;
    created_ = fs::create_directories(path_, error);
    if (error) throw Error("cannot make the folder {}: {}", path_.string(), error.message());
    if (access(path_.c_str(), W_OK | X_OK) == 0) {
        lock_ = open((*this / lock_file_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    }
    if (lock_ < 0) throw Error("cannot write to the folder {}: {}", path_.string(), std::strerror(errno));
    // Some network file systems have no locks, and a run must still be possible there.
    if (flock(lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    created_ = false;  // the other run's now
    throw Error("another run is using {}; wait for it to end, or choose another folder", path_.string());
}

void RunFolder::release() const {
    std::error_code ignored;
    if (aside_) fs::remove_all(path_ / aside_folder_name, ignored);
    if (created_ && !fs::exists(*this / log_file_name, ignored)) {  // the run never began
        fs::remove(*this / lock_file_name, ignored);
        fs::remove(path_, ignored);  // only if it is empty
    }
    if (lock_ >= 0) close(lock_);
}

fs::path RunFolder::operator/(const char* name) const {
    const bool is_run_file = std::count(run_files.begin(), run_files.end(), std::string_view(name)) > 0;
    return aside_ && is_run_file ? path_ / aside_folder_name / name : path_ / name;
}

bool RunFolder::resumes() const {
    return if_exists_ == IfExists::resume && fs::exists(*this / checkpoint_file_name);
}

void RunFolder::begin() const {
    aside_ = fs::exists(path_ / model_file_name);
    if (aside_) fs::create_directory(path_ / aside_folder_name);
    for (const char* name : run_files) fs::remove(*this / name);
}

void RunFolder::commit() const {
    if (!std::exchange(aside_, false)) return;
    const fs::path aside = path_ / aside_folder_name;
    fs::remove(path_ / checkpoint_file_name);
    for (auto name = run_files.rbegin(); name != run_files.rend(); ++name) {
        if (fs::exists(aside / *name)) {
            fs::rename(aside / *name, path_ / *name);
        } else {
            fs::remove(path_ / *name);
        }
    }
    fs::remove_all(aside);
}

}  // namespace heed
