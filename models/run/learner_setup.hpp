// What a Learner makes of its options, and its checks on what it is given.
#pragma once

#include "models/learner.hpp"

namespace heed::detail {

Schedule make_schedule(const TrainingOptions& options, Index steps_per_epoch, Index total_steps);
int shard_count(const TrainingOptions& options);

void require_trainable(const Module& model, const Objective& objective, const TrainingOptions& options);
// Throws if the weights, the optimizer's state and each shard's gradients cannot fit in memory.
void require_memory_for(Index parameters, Index bytes_each, const TrainingOptions& options,
                        int more_copies = 0);

void require_batches(const std::vector<Indices>& batches, Index count);

// objective.loss(shard), which must be one number. It comes as float64, in which a shard's share loses
// nothing.
Tensor loss_of(const Objective& objective, const Shard& shard);

}  // namespace heed::detail
