#include "autograd/profiler.hpp"

#include <algorithm>
#include <utility>

namespace heed {
namespace {

double seconds(const OperationTime& time) { return time.forward_seconds + time.backward_seconds; }

void add_to(OperationTime& total, const OperationTime& part) {
    total.calls += part.calls;
    total.forward_seconds += part.forward_seconds;
    total.backward_seconds += part.backward_seconds;
}

}  // namespace

void Profiler::after_forward(std::string_view name, Tensor&, const std::vector<Tensor>&) {
    add_to(profile_[std::string(name)], {.calls = 1, .forward_seconds = lap()});
}

void Profiler::after_backward(std::string_view name, const Tensor&, Gradients&) {
    add_to(profile_[std::string(name)], {.backward_seconds = lap()});
}

double Profiler::lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
}

void add_to(Profile& total, const Profile& part) {
    for (const auto& [name, time] : part) add_to(total[name], time);
}

std::string to_string(const Profile& profile) {
    std::vector<std::pair<std::string, OperationTime>> rows(profile.begin(), profile.end());
    std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
        return std::pair(-seconds(a.second), a.first) < std::pair(-seconds(b.second), b.first);
    });
    OperationTime total;
    std::size_t width = std::string_view("operation").size();
    for (const auto& [name, time] : rows) {
        add_to(total, time);
        width = std::max(width, name.size());
    }
    rows.emplace_back("total", total);

    std::string table = fmt::format("{:<{}} {:>10} {:>12} {:>12} {:>7}\n", "operation", width, "calls",
                                    "forward ms", "backward ms", "share");
    for (const auto& [name, time] : rows) {
        table += fmt::format("{:<{}} {:>10} {:>12.1f} {:>12.1f} {:>6.1f}%\n", name, width, time.calls,
                             1000 * time.forward_seconds, 1000 * time.backward_seconds,
                             seconds(total) > 0 ? 100 * seconds(time) / seconds(total) : 0.0);
    }
    return table;
}

}  // namespace heed
