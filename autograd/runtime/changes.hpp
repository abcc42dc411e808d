// Notices that a backward step reads a value which was changed in place after its forward step.
//
// Each node notes when it was recorded, and each block of memory when it was changed. Nothing is compared
// until a backward step really reads the block, so a change to a value that no derivative needs does no harm.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace heed::detail {

// Records have odd times and changes even ones, so the clock moves only when one follows the other.
using Time = std::uint64_t;
Time time_of_record();

using Bytes = std::span<const std::byte>;

// Of one block of memory.
class Changes {
public:
    Changes();

    void note(Bytes changed, bool is_whole_block);
    void ignore() { created_ = UINT64_MAX; }  // a sum of gradients is meant to change

    // Inside a BackwardStep, throws if some of `read` has been changed, or may have been.
    void check(Bytes read) const;

private:
    struct Part {
        Time time;
        const std::byte *begin, *end;
        bool exact;  // false: some of it changed, at that time or before
    };

    std::atomic<Time> created_, whole_ = 0, latest_ = 0;
    std::vector<Part> parts_;  // since `whole_`, oldest first
};

// While one exists, this thread is in the backward step of that operation.
struct BackwardStep {
    BackwardStep(std::string_view name, Time recorded_at, Time backward_began);
    BackwardStep(const BackwardStep&) = delete;
    BackwardStep& operator=(const BackwardStep&) = delete;
    ~BackwardStep();

    std::string_view operation;
    Time recorded, began;
    const BackwardStep* outer;
};

}  // namespace heed::detail
