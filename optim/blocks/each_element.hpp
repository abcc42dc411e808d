// Runs an update rule, written for one weight, over a block. The compiler turns the loop into vector code.
#pragma once

#include "autograd/kernels/dispatch.hpp"
#include "autograd/kernels/update.hpp"
#include "optim/optimizer.hpp"

namespace heed::detail {

// rule(w, g, state...) changes w and the state, which are float or double.
template <typename Rule, typename... State>
void each_element(Rule rule, const Tensor& weight, const Tensor& gradient, const State&... state) {
    require_shape("update", "the gradient", gradient.shape(), weight.shape());
    (require_shape("update", "the state", state.shape(), weight.shape()), ...);
    const auto loop = [rule](auto w, auto g, auto... s) {
        for (std::size_t i = 0; i < w.size(); ++i) {
            rule(w[i], g[i], s[i]...);
            ((s[i] = kernels::flushed(s[i])), ...);
        }
    };
    kernels::detail::for_float_type(weight.dtype(), [&]<typename T>(T) {
        loop(weight.values<T>(), gradient.values<T>(), state.template values<T>()...);
    });
}

}  // namespace heed::detail
