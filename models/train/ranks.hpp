// The processes that train one model together. There is only one, unless the program is linked with heed::mpi
// and started by mpirun. Each runs the whole program, so all make the same calls here, in the same order.
#pragma once

#include <string_view>
#include <vector>

#include "autograd/tensor.hpp"

namespace heed::detail {

class Ranks {
public:
    virtual ~Ranks() = default;

    int count() const { return count_; }
    int mine() const { return mine_; }
    bool is_first() const { return mine_ == 0; }  // the one that writes
    bool takes(Index job) const { return job % count_ == mine_; }

    // These change the tensors in place, on every rank. They throw if another rank has stopped.
    virtual void sum(const std::vector<Tensor>& /*tensors*/) {}
    virtual void copy_from_first(const std::vector<Tensor>& /*tensors*/) {}

    std::vector<double> sums(const std::vector<double>& numbers);
    void share_weights(const std::vector<NamedTensor>& weights);  // the first rank's
    void require_same(std::string_view text, std::string_view what);

protected:
    int count_ = 1, mine_ = 0;
};

Ranks& ranks();

// mpi/mpi.cpp sets this before main() begins.
extern Ranks& (*join_ranks)();

}  // namespace heed::detail
