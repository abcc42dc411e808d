// The one list of a ModelConfig's settings. Their limits, the model file's config, what a resumed run
// compares and the command line's flags all come from it.
#pragma once

#include "models/translator.hpp"

namespace heed::detail {

struct ModelSetting {
    std::string key;    // in a model file
    std::string usage;  // on the command line
    std::string help;
    bool required = false;  // if false, a model file may lack it, and it then takes its default
    Index least = 1, most = max_layer_size;  // of an Index

    std::string flag() const { return usage.substr(0, usage.find(' ')); }
};

// Calls visit(setting, field) for each. A new setting must not be
// required, and its default must give the models that there were before it.
template <typename Config, typename Visit>
void for_each_setting(Config& config, const Visit& visit) {
    using S = ModelSetting;
    visit(S{"model", "--model NAME", "The kind of model", true}, config.model);
    visit(S{"embedding", "--embedding N", "The size of a word's embedding, m; the Transformer's width", true},
          config.embedding);
    visit(S{"hidden", "--hidden N", "The size of a recurrent state, n", true}, config.hidden);
    visit(S{"maxout", "--maxout N", "The size of the maxout layer, l", true}, config.maxout);
    visit(S{"alignment", "--alignment N", "The size of the attention's hidden layer, n'", true},
          config.alignment);
    visit(S{"layers", "--layers N", "The Transformer's blocks, on each side", false, 1, max_layers},
          config.layers);
    visit(S{"heads", "--heads N", "The heads of each of its attentions", false, 1, max_heads}, config.heads);
    visit(S{"feed_forward", "--feed-forward N", "The size of its feed-forward layers; 0 for twice --hidden",
            false, 0},
          config.feed_forward);
    visit(S{"dropout", "--dropout P", "The share of units dropped"}, config.dropout);
    visit(S{"tie_embeddings", "--tie-embeddings", "Use the target embedding as the output matrix"},
          config.tie_embeddings);
    visit(S{"share_embeddings", "--share-embeddings", "Use one embedding for both languages"},
          config.share_embeddings);
    visit(S{"options", "--option NAME=VALUE", "A setting for a model of your own"}, config.options);
}

}  // namespace heed::detail
