#include "optim/registry.hpp"

#include <map>

#include "autograd/runtime/require.hpp"
#include "optim/adadelta.hpp"
#include "optim/adam.hpp"
#include "optim/sgd.hpp"

namespace heed {
namespace {

std::map<std::string, OptimizerFactory>& optimizers() {
    using Parameters = const std::vector<NamedTensor>&;
    static std::map<std::string, OptimizerFactory> all{
        {"adam", [](Parameters p, double rate) { return std::make_unique<Adam>(Adam(p, {.rate = rate})); }},
        {"adadelta",
         [](Parameters p, double rate) { return std::make_unique<Adadelta>(Adadelta(p, {.rate = rate})); }},
        {"sgd", [](Parameters p, double rate) {
             return std::make_unique<SGD>(SGD(p, {.rate = rate, .momentum = 0.9}));
         }}};
    return all;
}

}  // namespace

void register_optimizer(const std::string& name, OptimizerFactory factory) {
    if (optimizers().emplace(name, std::move(factory)).second) return;
    throw Error("the optimizer name '{}' is taken; register yours under another", name);
}

std::vector<std::string> optimizer_names() { return detail::names_in(optimizers()); }

std::unique_ptr<Optimizer> make_optimizer(const std::string& name, std::vector<NamedTensor> parameters,
                                          double rate) {
    return detail::look_up(optimizers(), "optimizer", name)(std::move(parameters), rate);
}

}  // namespace heed
