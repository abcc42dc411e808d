// How many cores a container allows. available_cores(), in autograd/parallel.hpp, is the one to call.
#pragma once

#include <filesystem>

namespace heed::detail {

// The tightest CPU quota, rounded up, of this process's control groups and their parents; max_threads if
// there is none. `root` is "/", except in tests.
int quota_in_cores(const std::filesystem::path& root);

}  // namespace heed::detail
