// The checks, one function each. check.cpp has their names, their order and what each relies on.
// One that ends in _module stands in for a translator's, which looks at step() too.
#pragma once

#include "models/checks/subject.hpp"

namespace heed::detail {

using Verdict = std::optional<Finding>;  // nothing if the check passes

// interface.cpp
Verdict check_runs_module(AnySubject& subject);
Verdict check_runs(Subject& subject);  // also makes subject.model, which the others need
Verdict check_attention(Subject& subject);
Verdict check_inputs(Subject& subject);

// numbers.cpp
Verdict check_finite_module(AnySubject& subject);
Verdict check_finite(Subject& subject);
Verdict check_overflow(AnySubject& subject);

// independence.cpp
Verdict check_state(Subject& subject);
Verdict check_dropout_module(AnySubject& subject);
Verdict check_dropout(Subject& subject);
Verdict check_padding(Subject& subject);
Verdict check_batch(Subject& subject);

// agreement.cpp
Verdict check_peeking(Subject& subject);
Verdict check_decoding(Subject& subject);
Verdict check_reorder(Subject& subject);
Verdict check_saving_module(AnySubject& subject);
Verdict check_saving(Subject& subject);
Verdict check_forms(Subject& subject);

// derivatives.cpp
Verdict check_derivatives(AnySubject& subject);

// learning.cpp
Verdict check_first_loss(Subject& subject);
Verdict check_parameters(AnySubject& subject);
Verdict check_memorising(Subject& subject);

// layers.cpp
Verdict check_layers(Subject& subject);  // of trained weights

namespace chapter {
constexpr const char* tensors = "tutorials/02-tensors";
constexpr const char* backpropagation = "tutorials/03-backpropagation";
constexpr const char* layers = "tutorials/04-layers";
constexpr const char* text = "tutorials/06-text";
constexpr const char* recurrence = "tutorials/07-recurrence";
constexpr const char* rnnencdec = "tutorials/08-rnnencdec";
constexpr const char* decoding = "tutorials/09-decoding";
constexpr const char* attention = "tutorials/10-attention";
constexpr const char* rnnsearch = "tutorials/11-rnnsearch";
constexpr const char* speed = "tutorials/14-speed";
}  // namespace chapter

}  // namespace heed::detail
