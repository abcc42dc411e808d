#include "optim/sharded_step.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/reduce.hpp"
#include "autograd/kernels/update.hpp"
#include "autograd/parallel.hpp"
#include "optim/clipping.hpp"

namespace heed {
namespace {

// Where a block lies. Blocks do not depend on the number of threads, so neither does any sum.
struct Place {
    std::size_t parameter;
    Index offset, size;

    Tensor in(const Tensor& whole) const { return whole.view({size}, offset); }
};

// One parameter's gradient in each shard that reached it; zeros if none did.
std::vector<Tensor> gradients_of(const Tensor& parameter, std::vector<GradientTable>& shards) {
    std::vector<Tensor> found;
    for (GradientTable& shard : shards) {
        if (shard[parameter].defined()) found.push_back(shard[parameter]);
    }
    if (found.empty())
        found.push_back(shards[0][parameter] = Tensor::zeros(parameter.shape(), parameter.dtype()));
    return found;
}

}  // namespace

double sharded_step(Optimizer& optimizer, std::vector<GradientTable>& shards, double max_norm, int threads) {
    if (shards.empty()) throw Error("sharded_step: there must be at least one shard");
    std::vector<std::vector<Tensor>> gradients;  // [parameter][shard]
    std::vector<Place> places;
    for (const auto& [name, parameter] : optimizer.parameters()) {
        for (Index offset = 0; offset < parameter.size(); offset += block_size) {
            places.push_back({gradients.size(), offset, std::min(block_size, parameter.size() - offset)});
        }
        gradients.push_back(gradients_of(parameter, shards));
    }

    // First pass: move every shard's gradient into the first's, and measure the sum.
    std::vector<double> squares(places.size());
    parallel_for(std::ssize(places), threads, [&](Index i) {
        const std::vector<Tensor>& parts = gradients[places[i].parameter];
        const Tensor total = places[i].in(parts[0]);
        for (std::size_t shard = 1; shard < parts.size(); ++shard) {
            const Tensor part = places[i].in(parts[shard]);
            kernels::add_into(total, part);
            part.fill(0);
        }
        squares[i] = kernels::sum_of_squares(total);
    });
    const double norm = std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
    const double factor = clipping_factor(norm, max_norm);

    // Second pass: clip, update and zero.
    const bool usable = std::isfinite(norm);
    if (usable) optimizer.set_steps(optimizer.steps() + 1);
    parallel_for(std::ssize(places), threads, [&](Index i) {
        const NoGrad no_grad;
        const Place& place = places[i];
        const Tensor total = place.in(gradients[place.parameter][0]);
        if (factor < 1) kernels::scale(total, factor);
        if (usable) optimizer.update(optimizer.block(place.parameter, place.offset, total));
        total.fill(0);
    });
    return norm;
}

}  // namespace heed
