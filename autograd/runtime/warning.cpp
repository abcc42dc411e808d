#include "autograd/runtime/warning.hpp"

#include <cstdio>
#include <mutex>
#include <set>

namespace heed::detail {

void warn_once(const std::string& message) {
    static std::mutex mutex;
    static std::set<std::string> given;
    const std::lock_guard lock(mutex);
    if (given.insert(message).second) std::fprintf(stderr, "warning: %s\n", message.c_str());
}

}  // namespace heed::detail
