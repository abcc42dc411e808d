// Each product under way needs one of OpenBLAS's buffers. If the system refuses a new one, as under `ulimit
// -v`, OpenBLAS asks again for ever. So under such a cap a few are taken at the start, and threads share
// those.
#include "autograd/kernels/blas_slots.hpp"

#include <cblas.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "autograd/error.hpp"
#include "autograd/parallel.hpp"
#include "autograd/runtime/warning.hpp"

namespace heed::kernels::detail {
namespace {

constexpr rlim_t buffer_bytes = 130 << 20;  // of address space; a little more than OpenBLAS takes on x86-64

rlim_t memory_cap() {
    rlimit space{}, data{};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return std::min(space.rlim_cur, data.rlim_cur);
}

bool has_room_for_buffer() {
    void* const trial =
        mmap(nullptr, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, buffer_bytes) == 0;
}

// Returns how many it got. OpenBLAS keeps a freed buffer for its next product.
std::size_t reserve_buffers(std::size_t wanted) {
    const auto take = reinterpret_cast<void* (*)(int)>(dlsym(RTLD_DEFAULT, "blas_memory_alloc"));
    const auto give_back = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_DEFAULT, "blas_memory_free"));
    if (take == nullptr || give_back == nullptr) return wanted;
    std::vector<void*> buffers;
    while (buffers.size() < wanted && has_room_for_buffer()) buffers.push_back(take(0));
    std::for_each(buffers.begin(), buffers.end(), give_back);
    return buffers.size();
}

// OpenBLAS has buffers for as many threads as it was built for, and before 0.3.25 it breaks when they run
// out. The serial build names no number. It may hand one buffer to two threads, and both products are then
// wrong.
std::size_t most_products() {
    const char* const setting = std::strstr(openblas_get_config(), "MAX_THREADS=");
    return setting != nullptr ? std::atoi(std::strchr(setting, '=') + 1) : 1;
}

std::size_t count_slots() {
    if (memory_cap() == RLIM_INFINITY) return most_products();
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);  // or each thread's own heap takes 64 MB of the cap
#endif
    const std::size_t most = std::min<std::size_t>(most_products(), available_cores());
    return reserve_buffers(std::clamp<rlim_t>(memory_cap() / 3 / buffer_bytes, 1, most));
}

std::vector<std::mutex>& slots() {
    static auto* const all = new std::vector<std::mutex>(count_slots());  // threads may outlive main
    return *all;
}

}  // namespace

void prepare_blas() { slots(); }

std::unique_lock<std::mutex> take_blas_slot() {
    std::vector<std::mutex>& all = slots();
    if (all.empty())
        throw Error("out of memory: OpenBLAS needs {} MB more than `ulimit` leaves", buffer_bytes >> 20);
    for (std::mutex& slot : all) {
        if (std::unique_lock lock(slot, std::try_to_lock); lock) return lock;
    }
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL) {
        heed::detail::warn_once(
            "this OpenBLAS is a serial build, so threads must take turns to multiply. For full speed, "
            "install a threaded one (Debian and Ubuntu: libopenblas0-pthread).");
    }
    static std::atomic<std::size_t> turn = 0;
    return std::unique_lock(all[turn++ % all.size()]);
}

}  // namespace heed::kernels::detail
