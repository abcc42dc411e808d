// What must stay the same from one sitting of a run to the next. A checkpoint stores these under the names of
// `heed train`'s flags.
#pragma once

#include "models/fit.hpp"
#include "models/model_file.hpp"
#include "models/recipe.hpp"

namespace heed::detail {

// Of any run, options.settings included.
Strings settings_of(const Module& model, const Objective& objective, const FitOptions& options);

// A checkpoint that is older than a setting was made with that setting's default.
Strings assumed_settings(const FitOptions& options);

// What a translator's run adds.
Strings settings_of(const Recipe& recipe);

// In a run of revision 0, freezing or unfreezing a layer passed over the weight that was tied to it. Such a
// run goes on as it began. `then` and `now` are the settings of its checkpoint and of this program.
void freeze_tied_weights_as_before(const Module& model, const Strings& then, Strings& now);

}  // namespace heed::detail
