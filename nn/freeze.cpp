#include "nn/freeze.hpp"

#include <set>

namespace heed {
namespace {

std::vector<NamedTensor> set_frozen(const Module& module, const std::string& prefix, bool frozen) {
    std::vector<NamedTensor> all = module.parameters(), in_layer, beginning_so;
    for (const NamedTensor& named : module.tied_parameters()) all.push_back(named);
    std::string names;
    for (const NamedTensor& named : all) {
        if ((named.name + '.').starts_with(prefix + '.')) in_layer.push_back(named);
        if (named.name.starts_with(prefix)) beginning_so.push_back(named);
        names += " " + named.name;
    }
    if (beginning_so.empty()) {
        throw Error("cannot {} '{}': no parameter's name begins so. The names are:{}",
                    frozen ? "freeze" : "unfreeze", prefix, names);
    }
    std::vector<NamedTensor> chosen = in_layer.empty() ? beginning_so : in_layer;
    std::set<const detail::Node*> seen;  // a tied weight may be there under both of its names
    std::erase_if(chosen,
                  [&](const NamedTensor& named) { return !seen.insert(named.tensor.node().get()).second; });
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
