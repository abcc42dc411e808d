#include "optim/sharded_step.hpp"

#include <cmath>
#include <numeric>

#include "autograd/kernels/elementwise.hpp"
#include "autograd/kernels/reduce.hpp"
#include "autograd/kernels/update.hpp"
#include "autograd/parallel.hpp"
#include "optim/blocks/blocks.hpp"
#include "optim/clipping.hpp"

namespace heed {
namespace {

// One parameter's gradient in each shard that reached it; zeros if none did, and nothing if it is frozen.
std::vector<Tensor> gradients_of(const Tensor& parameter, std::vector<GradientTable>& shards) {
    std::vector<Tensor> found;
    for (GradientTable& shard : shards) {
        if (!parameter.requires_grad()) shard[parameter] = {};
        if (shard[parameter].defined()) found.push_back(shard[parameter]);
    }
    if (found.empty() && parameter.requires_grad())
        found.push_back(shards[0][parameter] = Tensor::zeros(parameter.shape(), parameter.dtype()));
    return found;
}

}  // namespace

double sharded_step(Optimizer& optimizer, std::vector<GradientTable>& shards, double max_norm, int threads,
                    double weight_decay) {
    if (shards.empty()) throw Error("sharded_step: there must be at least one shard");
    std::vector<std::vector<Tensor>> gradients;  // [parameter][shard]
    for (const auto& [name, parameter] : optimizer.parameters())
        gradients.push_back(gradients_of(parameter, shards));

    // First pass: move every shard's gradient into the first's, and measure the sum.
    std::vector<detail::Place> places = detail::places_of(optimizer, /*whole_tensors=*/false);
    std::vector<double> squares(places.size());
    parallel_for(std::ssize(places), threads, [&](Index i) {
        const std::vector<Tensor>& parts = gradients[places[i].parameter];
        const Tensor total = places[i].in(parts[0]);
        for (std::size_t shard = 1; shard < parts.size(); ++shard) {
            const Tensor part = places[i].in(parts[shard]);
            kernels::add_into(total, part);
            kernels::fill(part, 0);
        }
        squares[i] = kernels::sum_of_squares(total);
    });
    const double norm = std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
    const double factor = clipping_factor(norm, max_norm);

    // Second pass: clip, decay, update and zero.
    const bool usable = std::isfinite(norm);
    if (usable) optimizer.set_steps(optimizer.steps() + 1);
    if (optimizer.needs_whole_tensors()) places = detail::places_of(optimizer, /*whole_tensors=*/true);
    parallel_for(std::ssize(places), threads, [&](Index i) {
        const detail::Place& place = places[i];
        const Tensor& weight = optimizer.parameters()[place.parameter].tensor;
        const Tensor total = place.in(gradients[place.parameter][0]);
        if (factor < 1) kernels::scale(total, factor);
        if (usable && weight_decay > 0 && weight.rank() > 1)
            kernels::scale(place.in(weight), 1 - optimizer.rate() * weight_decay);
        if (usable) detail::update_block(optimizer, place, total);
        kernels::fill(total, 0);
    });
    if (usable) detail::note_step(optimizer);
    return norm;
}

}  // namespace heed
