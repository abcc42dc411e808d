// Work on several threads.
#pragma once

#include <functional>

#include "autograd/shape.hpp"

namespace heed {

constexpr int max_threads = 256;

// The cores that this process may really use, given its affinity and its container's quota.
int available_cores();

// Calls job(0) to job(count - 1) on up to `threads` threads, the caller's among them, and waits for them
// all. 0 threads means available_cores(). If jobs throw, one of the exceptions is thrown here.
// NoGrad, Observer and thread_random() belong to one thread, so a job sets up its own.
void parallel_for(Index count, int threads, const std::function<void(Index)>& job);

namespace detail {
bool in_parallel_job();  // whether this thread is running one of those jobs beside other threads
}  // namespace detail

}  // namespace heed
