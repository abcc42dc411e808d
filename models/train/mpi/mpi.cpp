// Ranks over MPI. This is the whole of heed::mpi: linking it is what lets mpirun share a program's training.
#include <mpi.h>

#include <array>

#include "models/train/ranks.hpp"

namespace heed::detail {
namespace {

MPI_Datatype mpi_type(const Tensor& x) { return x.dtype() == DType::float64 ? MPI_DOUBLE : MPI_FLOAT; }

class MpiRanks : public Ranks {
public:
    MpiRanks() {
        int started = 0, granted = 0;
        MPI_Initialized(&started);  // by a program that uses MPI itself
        owns_mpi_ = started == 0;
        if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
        MPI_Comm_dup(MPI_COMM_WORLD, &all_);
        MPI_Comm_size(all_, &count_);
        MPI_Comm_rank(all_, &mine_);
    }

    MpiRanks(const MpiRanks&) = delete;
    MpiRanks& operator=(const MpiRanks&) = delete;

    ~MpiRanks() override {
        if (!owns_mpi_) return;
        if (!parted_) meet(leaving);
        MPI_Finalize();
    }

    void sum(const std::vector<Tensor>& tensors) override {
        require_all(tensors);
        for (const Tensor& x : tensors) {
            MPI_Allreduce(MPI_IN_PLACE, x.bytes().data(), static_cast<int>(x.size()), mpi_type(x), MPI_SUM,
                          all_);
        }
    }

    void copy_from_first(const std::vector<Tensor>& tensors) override {
        require_all(tensors);
        for (const Tensor& x : tensors)
            MPI_Bcast(x.bytes().data(), static_cast<int>(x.size()), mpi_type(x), 0, all_);
    }

private:
    static constexpr std::int64_t leaving = -1;

    // Before each exchange, and once more as it exits, every rank says how many bytes it brings. So one that
    // fails, wherever it does, leaves nobody waiting, and nobody has to be killed in the middle of a write.
    // Returns the fewest and the most.
    std::array<std::int64_t, 2> meet(std::int64_t bytes) {
        std::array<std::int64_t, 2> least{bytes, -bytes};
        MPI_Allreduce(MPI_IN_PLACE, least.data(), 2, MPI_INT64_T, MPI_MIN, all_);
        return {least[0], -least[1]};
    }

    void require_all(const std::vector<Tensor>& tensors) {
        std::int64_t bytes = 0;
        for (const Tensor& x : tensors) bytes += std::ssize(x.bytes());
        const auto [fewest, most] = parted_ ? std::array{leaving, leaving} : meet(bytes);
        parted_ = fewest != bytes || most != bytes;
        if (fewest == leaving) throw Error("another rank has stopped");
        if (parted_)
            throw Error("the ranks are out of step; each must train the same model, in the same way");
    }

    MPI_Comm all_ = MPI_COMM_NULL;
    bool owns_mpi_ = false, parted_ = false;
};

Ranks& mpi_ranks() {
    static MpiRanks joined;
    return joined;
}

[[maybe_unused]] const auto installed = join_ranks = mpi_ranks;

}  // namespace
}  // namespace heed::detail
