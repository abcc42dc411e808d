#include "nn/freeze.hpp"

namespace heed {
namespace {

std::vector<NamedTensor> set_frozen(const Module& module, const std::string& prefix, bool frozen) {
    std::vector<NamedTensor> in_layer, beginning_so;
    std::string names;
    for (const NamedTensor& named : module.parameters()) {
        if ((named.name + '.').starts_with(prefix + '.')) in_layer.push_back(named);
        if (named.name.starts_with(prefix)) beginning_so.push_back(named);
        names += " " + named.name;
    }
    if (beginning_so.empty()) {
        throw Error("cannot {} '{}': no parameter's name begins so. The names are:{}",
                    frozen ? "freeze" : "unfreeze", prefix, names);
    }
    const std::vector<NamedTensor>& chosen = in_layer.empty() ? beginning_so : in_layer;
    for (const NamedTensor& named : chosen) named.tensor.node()->is_frozen = frozen;
    return chosen;
}

}  // namespace

std::vector<NamedTensor> freeze(const Module& module, const std::string& prefix) {
    return set_frozen(module, prefix, true);
}

std::vector<NamedTensor> unfreeze(const Module& module, const std::string& prefix) {
    return set_frozen(module, prefix, false);
}

}  // namespace heed
