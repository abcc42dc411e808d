// Heed's only calls to OpenBLAS. Use them through Matrix, which checks the shapes.
#pragma once

#include <mutex>

#include "autograd/kernels/matrix.hpp"

namespace heed::kernels::detail {

// False under `ulimit -v` or `-d`. If the system refuses OpenBLAS a buffer, it asks again for ever.
bool blas_is_safe();

// False on a processor that is newer than OpenBLAS, which then runs at half the speed or less.
bool blas_knows_processor();

// Only so many threads may be inside OpenBLAS at once. Hold the result during a product.
std::unique_lock<std::mutex> take_blas_slot();

// c = a b + keep * c, where c is not transposed.
void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, double keep);

}  // namespace heed::kernels::detail
