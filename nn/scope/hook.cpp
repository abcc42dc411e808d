#include "nn/hook.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "autograd/parallel.hpp"
#include "autograd/runtime/warning.hpp"
#include "nn/scope/tree.hpp"

namespace heed {

struct Hook::Entry {
    NamedFunction function;
    std::shared_ptr<detail::Branch> module{};  // null: every module
    std::set<std::string> points{};            // by their full names
    std::optional<std::thread::id> thread{};   // if only one thread is seen
    bool was_called = false;
};

namespace {

using Entries = std::vector<std::shared_ptr<Hook::Entry>>;

std::atomic<int> hook_count = 0;  // While it is 0, a layer reads this number and does nothing more.
std::mutex list_mutex;
std::recursive_mutex call_mutex;
Entries all_hooks;

std::shared_ptr<Hook::Entry> install(Hook::Entry entry) {
    const std::lock_guard lock(list_mutex);
    ++hook_count;
    return all_hooks.emplace_back(std::make_shared<Hook::Entry>(std::move(entry)));
}

// The hooks that this thread sees on that layer's model, the oldest first.
Entries hooks_on(const detail::Branch& layer) {
    const std::lock_guard lock(list_mutex);
    Entries found;
    for (const auto& entry : all_hooks) {
        if (entry->thread && entry->thread != std::this_thread::get_id()) continue;
        if (!entry->module || entry->module->tree == layer.tree) found.push_back(entry);
    }
    return found;
}

// "gru." and "input" give "gru.input". "gru." and "" give "gru".
std::string point_name(const std::string& prefix, std::string_view point) {
    return point.empty() ? prefix.substr(0, prefix.size() - 1) : prefix + std::string(point);
}

}  // namespace

std::vector<std::string> hook_points(const Module& module) {
    std::vector<std::string> names;
    module.branch()->visit([&](const std::string& path, const detail::Branch& layer) {
        for (const std::string& point : layer.hook_points) names.push_back(point_name(path, point));
    });
    return names;
}

Hook::Hook(const Module& module, const std::string& points, NamedFunction function) {
    Entry entry{std::move(function), module.branch()};
    for (const std::string& name : hook_points(module)) {
        if (fnmatch(points.c_str(), name.c_str(), 0) == 0)
            entry.points.insert(point_name(entry.module->prefix, name));
    }
    if (entry.points.empty())
        throw Error("Hook: no point matches '{}'. The module's points are: {}", points,
                    fmt::join(hook_points(module), " "));
    if (detail::in_parallel_job()) entry.thread = std::this_thread::get_id();
    entry_ = install(std::move(entry));
}

Hook::Hook(const Module& module, const std::string& points, Function function)
    : Hook(module, points, [f = std::move(function)](const Tensor& x, const std::string&) { return f(x); }) {}

Hook::Hook(NamedFunction function)
    : entry_(install({.function = std::move(function), .thread = std::this_thread::get_id()})) {}

Hook::~Hook() {
    if (!entry_) return;
    if (entry_->module && !entry_->was_called && std::uncaught_exceptions() == 0)
        detail::warn_once(
            fmt::format("no value reached the hook on '{}' while it existed", *entry_->points.begin()));
    const std::lock_guard lock(list_mutex);
    std::erase(all_hooks, entry_);
    --hook_count;
}

bool Module::is_hooked() const {
    if (hook_count == 0) return false;
    const detail::Branch& layer = *scope_.branch_;
    for (const auto& entry : hooks_on(layer)) {
        const auto is_inside = [&](const std::string& name) {
            return (name + '.').starts_with(layer.prefix);
        };
        if (!entry->module || std::ranges::any_of(entry->points, is_inside)) return true;
    }
    return false;
}

Tensor Module::hook(Tensor x, std::string_view point) const {
    if (hook_count == 0) return x;
    const std::string name = point_name(scope_.branch_->prefix, point);
    for (const auto& entry : hooks_on(*scope_.branch_)) {
        if (entry->module && !entry->points.contains(name)) continue;
        const std::size_t hidden = entry->module ? entry->module->prefix.size() : 0;
        std::unique_lock lock(call_mutex, std::defer_lock);
        if (!entry->thread) lock.lock();
        entry->was_called = true;
        const Tensor y = entry->function(x, name.substr(std::min(hidden, name.size())));
        if (!y.defined()) throw Error("the hook on '{}' returned no tensor", name);
        if (y.shape() != x.shape() || y.dtype() != x.dtype()) {
            throw Error(
                "the hook on '{}' was given {} {} and returned {} {}; it must keep the shape and type", name,
                x.shape(), to_string(x.dtype()), y.shape(), to_string(y.dtype()));
        }
        x = y;
    }
    return x;
}

}  // namespace heed
