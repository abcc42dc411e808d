#include "autograd/runtime/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include "autograd/parallel.hpp"

namespace heed {
namespace {

// A group may run for `quota` microseconds in each `period`. No limit is written "max" or -1.
int quota_of(const std::filesystem::path& group) {
    double quota = 0, period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;  // version 2
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;   // version 1
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota <= 0 || period <= 0) return max_threads;
    return static_cast<int>(std::min<double>(std::ceil(quota / period), max_threads));
}

}  // namespace

int detail::quota_in_cores(const std::filesystem::path& root) {
    int cores = max_threads;
    std::ifstream groups(root / "proc/self/cgroup");  // lines such as "0::/a/b" or "4:cpu,cpuacct:/a/b"
    std::string id, controllers, name;
    while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
           std::getline(groups, name)) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
        cores = std::min(cores, quota_of(group));
        for (const auto& part : std::filesystem::path(name).relative_path()) {
            cores = std::min(cores, quota_of(group /= part));
        }
    }
    return cores;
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
