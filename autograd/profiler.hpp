// Time by operation, forward and backward. It sees whatever calls record(), your own operations too.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "autograd/graph.hpp"

namespace heed {

struct OperationTime {
    Index calls = 0;
    double forward_seconds = 0;
    double backward_seconds = 0;
};

using Profile = std::map<std::string, OperationTime, std::less<>>;

// While it exists, adds this thread's operations to `profile`. An operation calls record() as its last act,
// so it is charged with the time since the one before it ended.
class Profiler : public Observer {
public:
    [[nodiscard]] explicit Profiler(Profile& profile) : profile_(profile) {}

    void after_forward(std::string_view name, Tensor& result, const std::vector<Tensor>& inputs) override;
    void after_backward(std::string_view name, const Tensor& grad, Gradients& to) override;

private:
    double lap();

    Profile& profile_;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void add_to(Profile& total, const Profile& part);

// A table, costliest first.
std::string to_string(const Profile& profile);

}  // namespace heed
