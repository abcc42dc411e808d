// Heed's only calls to OpenBLAS. Use them through Matrix, which checks the shapes.
#pragma once

#include "autograd/kernels/matrix.hpp"

namespace heed::kernels::detail {

// OpenBLAS first copies both factors into a layout that suits it, which for a narrow product takes as long
// as multiplying them. On processors with AVX-512 it skips the copy for a product this small.
constexpr Index small_product = 1'000'000;  // multiplications
bool& skips_copy_when_small();              // tests change it, to try both ways on any processor

// c = a b + keep * c, where c is not transposed.
void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, double keep);

}  // namespace heed::kernels::detail
