// The page has no OpenBLAS, so Heed's own products do all the work.
#include "autograd/kernels/blas.hpp"

namespace heed::kernels::detail {

bool blas_is_safe() { return false; }
bool blas_knows_processor() { return false; }
void blas_multiply(const Matrix&, const Matrix&, const Matrix&, double) {
    throw Error("there is no OpenBLAS");
}

}  // namespace heed::kernels::detail
