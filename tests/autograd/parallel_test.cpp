#include "autograd/parallel.hpp"

#include <atomic>
#include <latch>
#include <thread>

#include "autograd/error.hpp"
#include "autograd/runtime/cores.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"

using namespace heed;

namespace {

int quota_given(const std::vector<std::pair<std::string, std::string>>& files) {
    const Scratch scratch;
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
        scratch.write(name, text);
    }
    return detail::quota_in_cores(scratch.path(""));
}

}  // namespace

TEST_CASE("every job runs once") {
    const int threads = GENERATE(0, 1, 2, 5);
    const Index count = GENERATE(0, 1, 3, 1000);
    std::vector<int> runs(count);
    parallel_for(count, threads, [&](Index i) { ++runs[i]; });
    CHECK(runs == std::vector<int>(count, 1));
}

TEST_CASE("jobs run at the same time, on threads that are reused") {
    std::atomic<int> threads_seen = 0;
    for (int call = 0; call < 100; ++call) {
        std::latch meeting(3);
        parallel_for(3, 3, [&](Index) {
            [[maybe_unused]] thread_local const int number = ++threads_seen;
            meeting.arrive_and_wait();
        });
    }
    CHECK(threads_seen < 40);  // other tests may have hired workers; fresh threads would make it 201
}

TEST_CASE("the earliest job's exception reaches the caller") {
    const auto failing = [](Index i) {
        if (i >= 7) throw Error("job {}", i);
    };
    for (int call = 0; call < 20; ++call) CHECK_THROWS_WITH(parallel_for(100, 3, failing), "job 7");
    CHECK_THROWS_WITH(parallel_for(1, -1, failing), mentions("-1 threads"));
}

TEST_CASE("loops can be nested, and started from two threads") {
    std::atomic<int> runs = 0;
    const auto nested = [&] {
        for (int call = 0; call < 20; ++call) {
            parallel_for(4, 3, [&](Index) { parallel_for(5, 2, [&](Index) { ++runs; }); });
        }
    };
    std::thread other(nested);
    nested();
    other.join();
    CHECK(runs == 2 * 20 * 4 * 5);
}

TEST_CASE("a container's quota limits the cores") {
    CHECK(available_cores() >= 1);
    CHECK(quota_given({}) == max_threads);
    CHECK(quota_given({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}) ==
          max_threads);
    CHECK(quota_given({{"proc/self/cgroup", "0::/a/b\n"},
                       {"sys/fs/cgroup/a/cpu.max", "150000 100000\n"},
                       {"sys/fs/cgroup/a/b/cpu.max", "800000 100000\n"}}) == 2);
    CHECK(quota_given({{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}) == 3);
}

TEST_CASE("a container's memory is the tightest limit of its group and the parents") {
    const Scratch scratch;
    const auto write = [&](const std::string& name, const std::string& text) {
        std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
        scratch.write(name, text);
    };
    CHECK(detail::memory_quota(scratch.path("")) > 1e30);
    write("proc/self/cgroup", "0::/a/b\n");
    write("sys/fs/cgroup/a/b/memory.max", "max\n");
    write("sys/fs/cgroup/a/memory.max", "2000000\n");
    CHECK(detail::memory_quota(scratch.path("")) == 2e6);
    write("proc/self/cgroup", "5:memory:/c\n");
    write("sys/fs/cgroup/memory/c/memory.limit_in_bytes", "3000000\n");
    CHECK(detail::memory_quota(scratch.path("")) == 3e6);
}
