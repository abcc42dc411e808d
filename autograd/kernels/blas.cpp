#include "autograd/kernels/blas.hpp"

#include <cblas.h>
#include <dlfcn.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "autograd/kernels/blas_slots.hpp"
#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/movement.hpp"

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

// One step of one shard has only a few rows, and is faster as many small products than as one wide one.
// If b is transposed, small also means at most 1,200 results.
constexpr Index few_rows = 64, few_results = 1200;

bool exceeds_cache(const Matrix& b) { return std::min(b.row_count(), b.column_count()) >= 1000; }

void gemm_in_tiles(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    const Index rows = c.row_count(), columns = c.column_count(), inner = b.row_count();
    if (!b.is_transposed() && rows * columns * inner <= small_product) return gemm(c, a, b, keep);
    Index depth = 64, width = 128;
    if (b.is_transposed()) {
        depth = small_product / few_results / 16 * 16;
        width = few_results / rows / 4 * 4;
    } else if (exceeds_cache(b)) {  // fewer, longer runs, which the processor can fetch ahead
        depth = 32;
        width = 448;
    }
    for (Index k = 0; k < inner; k += depth) {
        const Index k_end = std::min(k + depth, inner);
        const Matrix left = a.columns(k, k_end), right = b.rows(k, k_end);
        for (Index j = 0; j < columns; j += width) {
            const Index j_end = std::min(j + width, columns);
            gemm(c.columns(j, j_end), left, right.columns(j, j_end), k == 0 ? keep : 1);
        }
    }
}

// c^T = weight a^T reads the weight from start to end. For a large one, that pays for transposing a and c.
void gemm_by_transposes(const Matrix& c, const Matrix& a, const Matrix& weight, double keep) {
    const Index rows = c.row_count(), columns = c.column_count(), inner = a.column_count();
    const Tensor copy = Tensor::empty({rows, inner}, c.dtype());
    Matrix(copy).assign(a);
    const Tensor right = permute(copy, {1, 0}), product = Tensor::empty({columns, rows}, c.dtype());
    const Index height = std::max<Index>(small_product / (rows * inner) / 6, 1) * 6;
    for (Index j = 0; j < columns; j += height) {
        const Index end = std::min(j + height, columns);
        gemm(Matrix(product).rows(j, end), weight.rows(j, end), right, 0);
    }
    if (keep == 0) return c.assign(permute(product, {1, 0}));
    c.add(permute(product, {1, 0}));
}

// Each result is a sum over the inner axis. A very long one is taken in pieces, which are added in float64.
constexpr Index long_inner = 32'768, inner_piece = 2048;

void gemm_in_pieces(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    const Tensor part = Tensor::empty({c.row_count(), c.column_count()}),
                 total = Tensor::zeros(part.shape(), DType::float64);
    for (Index k = 0; k < b.row_count(); k += inner_piece) {
        const Index end = std::min(k + inner_piece, b.row_count());
        gemm(part, a.columns(k, end), b.rows(k, end), 0);
        add_into(total, converted(part, DType::float64));
    }
    convert(part, total);
    keep == 0 ? c.assign(part) : c.add(part);
}

void multiply(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    if (b.row_count() > long_inner && c.dtype() == DType::float32) return gemm_in_pieces(c, a, b, keep);
    const Index rows = c.row_count();
    const bool is_wide = rows > 0 && rows <= few_rows && b.row_count() >= 32 && !a.is_transposed();
    if (!is_wide || !skips_copy_when_small()) return gemm(c, a, b, keep);
    if (b.is_transposed() && exceeds_cache(b) && rows >= 16)
        return gemm_by_transposes(c, a, b.transposed(), keep);
    gemm_in_tiles(c, a, b, keep);
}

// The OpenMP build ignores openblas_set_num_threads, and asks OpenMP, which keeps a number for each thread.
// OpenMP's functions are found by name, since only this build brings them along.
void multiply_without_openmp(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    static const auto get_threads = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_max_threads"));
    static const auto set_threads =
        reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_num_threads"));
    if (get_threads == nullptr || set_threads == nullptr) return multiply(c, a, b, keep);
    const int before = get_threads();
    set_threads(1);
    multiply(c, a, b, keep);
    set_threads(before);  // the program may have OpenMP loops of its own
}

}  // namespace

bool& skips_copy_when_small() {
    static const std::string_view core = openblas_get_corename();
    static bool skips = core == "SkylakeX" || core == "Cooperlake" || core == "SapphireRapids";
    return skips;
}

void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    // Heed gives each of its own threads a share of the batch; OpenBLAS's threads would only fight them.
    // It comes in three builds, and which one is loaded is known only now.
    static const int build = openblas_get_parallel();
    const auto slot = take_blas_slot();
    if (build == OPENBLAS_OPENMP) return multiply_without_openmp(c, a, b, keep);
    static std::once_flag once;
    std::call_once(once, openblas_set_num_threads, 1);
    multiply(c, a, b, keep);
}

}  // namespace heed::kernels::detail
