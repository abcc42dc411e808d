// In place of OpenBLAS. Heed's own tiles take the float32 products, so little arrives here.
#include "autograd/kernels/blas.hpp"

#include "autograd/kernels/blas_slots.hpp"
#include "autograd/kernels/dispatch.hpp"

namespace heed::kernels::detail {

void prepare_blas() {}

bool blas_knows_processor() { return false; }

void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, double keep) {
    for_float_type(c.dtype(), [&]<typename T>(T) {
        const auto at = [](const Matrix& m, Index i, Index j) -> double {
            return m.is_transposed() ? m.row<T>(j)[i] : m.row<T>(i)[j];
        };
        for (Index i = 0; i < c.row_count(); ++i) {
            for (Index j = 0; j < c.column_count(); ++j) {
                double sum = keep == 0 ? 0 : keep * at(c, i, j);
                for (Index k = 0; k < b.row_count(); ++k) sum += at(a, i, k) * at(b, k, j);
                c.row<T>(i)[j] = static_cast<T>(sum);
            }
        }
    });
}

}  // namespace heed::kernels::detail
