// How many cores and how much memory a container allows. available_cores(), in autograd/parallel.hpp, is the
// one to call.
#pragma once

#include <filesystem>

namespace heed::detail {

// The tightest CPU quota, rounded up, of this process's control groups and their parents; max_threads if
// there is none. `root` is "/", except in tests.
int quota_in_cores(const std::filesystem::path& root);

// In bytes: the tightest limit of those groups, or infinity.
double memory_quota(const std::filesystem::path& root);

// The least of that, the machine's memory and `ulimit -v`.
double available_memory();

bool address_space_is_capped();  // by `ulimit -v` or `-d`, when this was first called

}  // namespace heed::detail
