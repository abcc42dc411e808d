// Constants: they depend on no float tensor, so they have no derivative.
#include <cmath>

#include "autograd/ops.hpp"

namespace heed {

Tensor arange(double begin, double end, double step, DType dtype) {
    const double count = std::ceil((end - begin) / step);
    if (!(count >= 0 && count <= INT32_MAX))
        throw Error("arange: cannot count from {} to {} in steps of {}", begin, end, step);
    const Tensor numbers = Tensor::empty({static_cast<Index>(count)}, DType::float64);
    double steps = 0;
    for (double& number : numbers.values<double>()) number = begin + step * steps++;
    return numbers.to(dtype);
}

Tensor one_hot(const Tensor& ids, Index classes, DType dtype) {
    if (classes < 0) throw Error("one_hot: give the number of classes, not {}", classes);
    require_ids("one_hot", ids, classes);
    return equal(unsqueeze(ids, -1), arange(classes)).to(dtype);
}

Tensor eye(Index size, DType dtype) { return one_hot(arange(size), size, dtype); }

}  // namespace heed
