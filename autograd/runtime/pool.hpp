// Memory for tensors. Every training step asks for nearly the same large blocks, and fresh pages from
// the operating system cost more than the arithmetic done on them, so freed blocks wait here for reuse.
#pragma once

#include <cstddef>
#include <memory>

namespace heed::detail {

// Aligned to 64 bytes, so that a vectorised sum does not depend on where its block happens to lie.
std::shared_ptr<std::byte> allocate(std::size_t bytes);

}  // namespace heed::detail
