#include "models/objective.hpp"

#include <algorithm>
#include <numeric>

#include "autograd/parallel.hpp"
#include "autograd/runtime/fingerprint.hpp"
#include "autograd/runtime/require.hpp"
#include "models/train/ranks.hpp"

namespace heed {

Tensor Shard::rows() const { return Tensor::ids({examples.begin(), examples.end()}); }

Tensor Objective::loss_of(const Shard& shard) const {
    if (!loss) throw Error("the objective has no loss");
    const Tensor result = loss(shard);
    if (result.defined() && result.size() == 1) return result.to(DType::float64);
    throw Error("the objective's loss is {}; it must be one number, the mean over the shard",
                result.defined() ? to_string(result.shape()) : "not defined");
}

Index Objective::tokens_in(const Indices& chosen) const {
    const Index count = tokens ? tokens(chosen) : std::ssize(chosen);
    if (count < 1) throw Error("the objective counts {} tokens in a shard; a mean needs at least 1", count);
    return count;
}

std::vector<Indices> Objective::epoch(Index batch_size, Random random) const {
    detail::require_between("the batch size", batch_size, 1, INT32_MAX);
    if (batches) return batches(batch_size, random);
    Indices order(examples);
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    std::vector<Indices> all;
    for (Index first = 0; first < examples; first += batch_size) {
        all.emplace_back(order.begin() + first, order.begin() + std::min(first + batch_size, examples));
    }
    return all;
}

std::string fingerprint(const Tensor& examples) {
    detail::Fingerprint bytes;
    bytes.add({reinterpret_cast<const char*>(examples.bytes().data()), examples.bytes().size()});
    return bytes.of(examples.size(), "numbers");
}

double mean_loss(const Objective& objective, Index batch_size, int threads, bool over_ranks) {
    detail::Ranks alone;
    detail::Ranks& ranks = over_ranks ? detail::ranks() : alone;
    if (objective.examples < 1) throw Error("mean_loss: there are no examples");
    const std::vector<Indices> batches = objective.epoch(batch_size, Random());
    std::vector<double> losses(batches.size()), tokens(batches.size());
    parallel_for(std::ssize(batches), threads, [&](Index i) {
        const NoGrad no_grad;
        const Random callers = std::exchange(thread_random(), Random(i));  // the same draws on any thread
        tokens[i] = static_cast<double>(objective.tokens_in(batches[i]));
        if (ranks.takes(i))
            losses[i] = tokens[i] * objective.loss_of({.number = i, .examples = batches[i]}).item();
        thread_random() = callers;
    });
    losses = ranks.sums(losses);
    return std::accumulate(losses.begin(), losses.end(), 0.0) /
           std::accumulate(tokens.begin(), tokens.end(), 0.0);
}

}  // namespace heed
