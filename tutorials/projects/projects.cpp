#include "tutorials/projects/projects.hpp"

#include "heed.hpp"
#include "tutorials/projects/adamw/adamw.hpp"
#include "tutorials/projects/coverage/coverage.hpp"
#include "tutorials/projects/equation-4/equation_4.hpp"
#include "tutorials/projects/lstm/lstm.hpp"
#include "tutorials/projects/luong/luong.hpp"
#include "tutorials/projects/pytorch-gru/pytorch_gru.hpp"
#include "tutorials/projects/transformer/hybrid.hpp"

namespace heed::projects {
namespace {

template <typename Model = RNNsearch>
TranslatorFactory with(const RNNsearchParts& parts) {
    return [parts](const Scope& scope, const ModelConfig& config) {
        return std::make_unique<Model>(scope, config, parts);
    };
}

}  // namespace

void register_all() {
    // [register]
    const CellFactory gru = make_cell<FusedGRUCell>;  // the paper's GRU, only faster
    register_translator("lstm", with({.cell = make_cell<LSTMCell>}));
    register_translator("pytorch-gru", with({.cell = make_cell<PyTorchGRUCell>}));
    register_translator("dot", with({.cell = gru, .attention = make_attention<DotAttention>}));
    register_translator("scaled-dot", with({.cell = gru, .attention = make_attention<ScaledDotAttention>}));
    register_translator("bilinear", with({.cell = gru, .attention = make_attention<BilinearAttention>}));
    register_translator("coverage", with({.cell = gru, .attention = make_attention<CoverageAttention>}));
    register_translator("equation-4", with<Equation4>({.cell = gru}));
    register_translator("hybrid", make_model<Hybrid>);
    register_optimizer("adamw", [](std::vector<NamedTensor> parameters, double rate) {
        return std::make_unique<AdamW>(std::move(parameters), rate, /*decay=*/0.1);
    });
    // [/register]
}

}  // namespace heed::projects
