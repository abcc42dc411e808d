#include "autograd/runtime/changes.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "autograd/error.hpp"

namespace heed::detail {
namespace {

constexpr std::size_t max_parts = 4096;  // remembered for one block

std::atomic<Time> graph_clock = 0;
std::mutex parts_mutex;  // for every block: changes to a part of one are rare
thread_local const BackwardStep* current_step = nullptr;

Time next_time(Time parity) {
    Time now = graph_clock;
    while (now % 2 != parity) {
        if (graph_clock.compare_exchange_weak(now, now + 1)) return now + 1;
    }
    return now;
}

std::string stale(const BackwardStep& step, std::string_view was) {
    return fmt::format(
        "backward: '{}' needs a value that {} changed in place since, by assign(), fill(), set(), loading or "
        "an optimizer's step. Call backward() before the change, or change a detach().clone()",
        step.operation, was);
}

}  // namespace

Time time_of_record() { return next_time(1); }

Changes::Changes() : created_(graph_clock.load()) {}

void Changes::note(Bytes changed, bool is_whole_block) {
    if (changed.empty() || created_ == UINT64_MAX) return;
    const Part part{next_time(0), changed.data(), changed.data() + changed.size(), /*exact=*/true};
    latest_ = part.time;
    if (is_whole_block) {
        whole_ = part.time;
        return;
    }
    const std::lock_guard lock(parts_mutex);
    if (!parts_.empty() && parts_.back().time < whole_) parts_.clear();
    const auto merge = [](Part& into, const Part& later) {
        const bool is_one_change =
            into.time == later.time && later.begin <= into.end && into.begin <= later.end;
        into = {later.time, std::min(into.begin, later.begin), std::max(into.end, later.end),
                into.exact && is_one_change};
    };
    const bool continues =
        !parts_.empty() && parts_.back().time == part.time && parts_.back().end == part.begin;
    if (continues) return merge(parts_.back(), part);
    if (parts_.size() == max_parts) {  // the older half becomes one
        for (std::size_t i = 1; i < max_parts / 2; ++i) merge(parts_[0], parts_[i]);
        parts_.erase(parts_.begin() + 1, parts_.begin() + max_parts / 2);
    }
    parts_.push_back(part);
}

void Changes::check(Bytes read) const {
    const BackwardStep* const step = current_step;
    if (step == nullptr || latest_ < step->recorded || created_ > step->recorded || read.empty()) return;
    // A backward step may change its own scratch tensors.
    const auto is_between = [&](Time time) { return step->recorded < time && time < step->began; };
    if (is_between(whole_)) throw Error("{}", stale(*step, "was"));

    const std::lock_guard lock(parts_mutex);
    for (auto part = parts_.rbegin(); part != parts_.rend() && part->time > step->recorded; ++part) {
        if (!is_between(part->time) || part->end <= read.data() || read.data() + read.size() <= part->begin)
            continue;
        throw Error("{}", stale(*step, part->exact ? "was" : "may have been"));
    }
}

BackwardStep::BackwardStep(std::string_view name, Time recorded_at, Time backward_began)
    : operation(name),
      recorded(recorded_at),
      began(backward_began),
      outer(std::exchange(current_step, this)) {}

BackwardStep::~BackwardStep() { current_step = outer; }

}  // namespace heed::detail
