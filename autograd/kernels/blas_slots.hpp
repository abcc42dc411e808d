// How many threads may be inside OpenBLAS at once.
#pragma once

#include <mutex>

namespace heed::kernels::detail {

// Under a cap on memory, takes OpenBLAS's buffers now. Call it before there are other threads.
void prepare_blas();

// Hold the result during a product. It may wait for another thread's, or throw if there is no memory for any.
std::unique_lock<std::mutex> take_blas_slot();

}  // namespace heed::kernels::detail
