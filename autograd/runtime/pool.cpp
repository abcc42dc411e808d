#include "autograd/runtime/pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>

#include "autograd/error.hpp"

namespace heed::detail {
namespace {

constexpr std::align_val_t alignment{64};

#ifdef HEED_NO_POOL  // reuse would hide a block's life and bounds from the sanitizers
constexpr std::size_t smallest_pooled = -1;
#else
constexpr std::size_t smallest_pooled = std::size_t{64} << 10;  // malloc is good at smaller ones
#endif

constexpr std::size_t spare_bytes = std::size_t{48} << 20;

Pool& shared_pool() {
    static Pool* const pool = new Pool;  // never destroyed: a global tensor may be freed after main
    return *pool;
}

}  // namespace

Pool::~Pool() {
    while (!idle_.empty()) release_largest();
}

Pool::Block Pool::take(std::size_t bytes) {
    const std::size_t grain = std::bit_floor(bytes) / 8;  // eight sizes between powers of two
    bytes = (bytes + grain - 1) / grain * grain;

    const std::lock_guard lock(mutex_);
    if (const auto fit = idle_.lower_bound(bytes); fit != idle_.end() && fit->first <= bytes + bytes / 2) {
        const Block block{fit->second, fit->first};
        idle_.erase(fit);
        used_ += block.bytes;
        return block;
    }
    // Memory stays flat: the pool holds little more than the most that was ever in use at once.
    const std::size_t peak = std::max(peak_, used_ + bytes);
    while (!idle_.empty() && held_ + bytes > peak + std::min(peak, spare_bytes)) release_largest();

    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        throw Error("out of memory: a tensor needs {} MB, with {} MB in use", (bytes >> 20) + 1, used_ >> 20);
    }
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, MADV_HUGEPAGE);  // fewer page faults, and fewer pages for a matrix to span
#endif
    peak_ = peak;
    held_ += bytes;
    used_ += bytes;
    return {start, bytes};
}

void Pool::give_back(const Block& block) {
    const std::lock_guard lock(mutex_);
    idle_.emplace(block.bytes, block.start);
    used_ -= block.bytes;
}

std::size_t Pool::bytes_held() const {
    const std::lock_guard lock(mutex_);
    return held_;
}

void Pool::release_largest() {
    const auto block = idle_.extract(std::prev(idle_.end()));
    munmap(block.mapped(), block.key());
    held_ -= block.key();
}

Storage::Storage(std::size_t bytes)
    : size_(bytes),
      block_(bytes < smallest_pooled ? Pool::Block{::operator new(bytes, alignment), bytes}
                                     : shared_pool().take(bytes)) {}

Storage::~Storage() {
    if (size_ < smallest_pooled) {
        ::operator delete(block_.start, alignment);
    } else {
        shared_pool().give_back(block_);
    }
}

}  // namespace heed::detail
