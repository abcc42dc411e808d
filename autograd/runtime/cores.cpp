#include "autograd/runtime/cores.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>
#include <vector>

#include "autograd/parallel.hpp"

namespace heed {
namespace {

rlim_t limit_of(int resource) {
    rlimit limit{};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

// A group may run for `quota` microseconds in each `period`. No limit is written "max" or -1.
int quota_of(const std::filesystem::path& group) {
    double quota = 0, period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;  // version 2
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;   // version 1
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota <= 0 || period <= 0) return max_threads;
    return static_cast<int>(std::min<double>(std::ceil(quota / period), max_threads));
}

// The folders of this process's control groups for one controller, and of their parents.
std::vector<std::filesystem::path> groups_for(const std::string& controller,
                                              const std::filesystem::path& root) {
    std::vector<std::filesystem::path> folders;
    std::ifstream groups(root / "proc/self/cgroup");  // lines such as "0::/a/b" or "4:cpu,cpuacct:/a/b"
    std::string id, controllers, name;
    while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
           std::getline(groups, name)) {
        if (!controllers.empty() &&
            ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
            continue;
        folders.push_back(root / "sys/fs/cgroup" / controllers);
        for (const auto& part : std::filesystem::path(name).relative_path())
            folders.push_back(folders.back() / part);
    }
    return folders;
}

}  // namespace

int detail::quota_in_cores(const std::filesystem::path& root) {
    int cores = max_threads;
    for (const std::filesystem::path& group : groups_for("cpu", root))
        cores = std::min(cores, quota_of(group));
    return cores;
}

double detail::memory_quota(const std::filesystem::path& root) {
    double least = INFINITY;
    for (const std::filesystem::path& group : groups_for("memory", root)) {
        for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {  // versions 2 and 1
            if (double bytes = 0; std::ifstream(group / file) >> bytes) least = std::min(least, bytes);
        }
    }
    return least;
}

bool detail::address_space_is_capped() {
    static const bool capped = std::min(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA)) != RLIM_INFINITY;
    return capped;
}

double detail::available_memory() {
    const double machine =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    return std::min<double>({machine > 0 ? machine : INFINITY, memory_quota("/"), 1.0 * limit_of(RLIMIT_AS)});
}

int available_cores() {
    int cores = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    static const int quota = detail::quota_in_cores("/");
    return std::clamp(cores, 1, quota);
}

}  // namespace heed
