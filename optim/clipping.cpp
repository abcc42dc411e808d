#include "optim/clipping.hpp"

#include <cmath>

#include "autograd/kernels/reduce.hpp"
#include "autograd/kernels/update.hpp"

namespace heed {
namespace {

bool is_frozen(const Tensor& parameter) { return parameter.node() && !parameter.requires_grad(); }

}  // namespace

double gradient_norm(const std::vector<NamedTensor>& parameters) {
    double squares = 0;
    for (const NamedTensor& named : parameters) {
        if (!is_frozen(named.tensor)) squares += kernels::sum_of_squares(named.tensor.grad());
    }
    return std::sqrt(squares);
}

double clipping_factor(double norm, double max_norm) {
    if (!(max_norm >= 0)) throw Error("clipping: the largest norm is {}; it must be at least 0", max_norm);
    return max_norm > 0 && norm > max_norm && std::isfinite(norm) ? max_norm / norm : 1;
}

double clip_gradient_norm(const std::vector<NamedTensor>& parameters, double max_norm) {
    const double norm = gradient_norm(parameters);
    if (const double factor = clipping_factor(norm, max_norm); factor < 1) {
        for (const NamedTensor& named : parameters) kernels::scale(named.tensor.grad(), factor);
    }
    return norm;
}

}  // namespace heed
