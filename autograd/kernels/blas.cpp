#include "autograd/kernels/blas.hpp"

#include <cblas.h>
#include <dlfcn.h>

#include <atomic>
#include <cstring>
#include <limits>
#include <string>

#include "autograd/runtime/cores.hpp"
#include "autograd/runtime/warning.hpp"

namespace heed::kernels::detail {
namespace {

int blas_size(Index size) {
    if (size > std::numeric_limits<int>::max()) throw Error("matmul: {} is too large a size for BLAS", size);
    return static_cast<int>(size);
}

void gemm(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    const auto flag = [](const Matrix& m) { return m.is_transposed() ? CblasTrans : CblasNoTrans; };
    const auto call = [&]<typename T>(auto function, T beta) {
        function(CblasRowMajor, flag(a), flag(b), blas_size(c.row_count()), blas_size(c.column_count()),
                 blas_size(b.row_count()), 1, a.row<T>(0), blas_size(a.stride()), b.row<T>(0),
                 blas_size(b.stride()), beta, c.row<T>(0), blas_size(c.stride()));
    };
    if (c.dtype() == DType::float32) return call(cblas_sgemm, static_cast<float>(keep));
    call(cblas_dgemm, keep);
}

// The OpenMP build ignores openblas_set_num_threads, and asks OpenMP, which keeps a number for each thread.
// OpenMP's functions are found by name, since only this build brings them along.
void multiply_without_openmp(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    static const auto get_threads = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_max_threads"));
    static const auto set_threads =
        reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_num_threads"));
    if (get_threads == nullptr || set_threads == nullptr) return gemm(c, a, b, keep);
    const int before = get_threads();
    set_threads(1);
    gemm(c, a, b, keep);
    set_threads(before);  // the program may have OpenMP loops of its own
}

// OpenBLAS has buffers for as many threads as it was built for, and before 0.3.25 it breaks when they run
// out. The serial build names no number, and may give the same buffer to two threads.
std::size_t most_products() {
    const char* const setting = std::strstr(openblas_get_config(), "MAX_THREADS=");
    return setting != nullptr ? std::atoi(std::strchr(setting, '=') + 1) : 1;
}

}  // namespace

bool blas_is_safe() { return !heed::detail::address_space_is_capped(); }

std::unique_lock<std::mutex> take_blas_slot() {
    static auto& slots = *new std::vector<std::mutex>(most_products());  // threads may outlive main
    for (std::mutex& slot : slots) {
        if (std::unique_lock lock(slot, std::try_to_lock); lock) return lock;
    }
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL) {
        heed::detail::warn_once(
            "this OpenBLAS is a serial build, so threads must take turns to multiply. For full speed, "
            "install a threaded one (Debian and Ubuntu: libopenblas0-pthread).");
    }
    static std::atomic<std::size_t> turn = 0;
    return std::unique_lock(slots[turn++ % slots.size()]);
}

bool blas_knows_processor() {
    static const std::string core = openblas_get_corename();
#ifdef __AVX512F__
    if (core == "Haswell" || core == "Zen") return false;
#endif
    return core != "Prescott";
}

void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    // Heed gives each of its own threads a share of the batch; OpenBLAS's threads would only fight them.
    // It comes in three builds, and which one is loaded is known only now.
    static const int build = openblas_get_parallel();
    const auto slot = take_blas_slot();
    if (build == OPENBLAS_OPENMP) return multiply_without_openmp(c, a, b, keep);
    static std::once_flag once;
    std::call_once(once, openblas_set_num_threads, 1);
    gemm(c, a, b, keep);
}

}  // namespace heed::kernels::detail
