// The worked examples of chapters 1, 5 and 10, on the reader's numbers.
#include "tutorials/10-attention/by_hand.hpp"

#include <algorithm>

#include "docs/site/wasm/figures.hpp"
#include "tutorials/01-derivatives/value.hpp"
#include "tutorials/05-optimisers/rules.hpp"
#include "tutorials/05-optimisers/valley.hpp"

namespace site {

Json backward_pass(const Json& request) {
    using scalar::Value;
    const auto leaf = [&](const char* name) { return Value(request.at(name).get<double>(), name); };
    const Value error = tanh(leaf("w") * leaf("x") + leaf("b")) - leaf("y");
    const Value squared = error * error;
    backward(squared);

    const std::vector<scalar::Node*> order = topological_order(squared);
    Json nodes;
    for (const scalar::Node* node : order) {
        Json edges = Json::array();
        for (const scalar::Edge& edge : node->edges) {
            const auto input = std::find(order.begin(), order.end(), edge.input.get()) - order.begin();
            edges.push_back({{"input", input}, {"slope", edge.slope}});
        }
        nodes.push_back(
            {{"name", node->name}, {"value", node->value}, {"grad", node->grad}, {"edges", edges}});
    }
    return {{"nodes", nodes}};
}

Json race(const Json& request) {
    Json paths;
    const auto run = [&](const char* name, const auto& rule) {
        const heed::Series path = book::our_path(name, rule, request.at("a"), request.at("b"));
        std::vector<double> losses(path.x.size());
        std::transform(path.x.begin(), path.x.end(), path.y.begin(), losses.begin(), book::valley<double>);
        paths.push_back({{"name", name}, {"a", path.x}, {"b", path.y}, {"losses", losses}});
    };
    run("descent", rules::Descent{.rate = request.at("descent")});
    run("momentum", rules::Momentum{.rate = request.at("momentum"), .beta = 0.85});
    run("Adadelta", rules::Adadelta{.epsilon = 1e-3});
    run("Adam", rules::Adam{.rate = request.at("adam")});
    return {{"paths", paths}};
}

Json attend(const Json& request) {
    const book::ByHand example;
    const heed::Tensor s = book::numbers(request.at("state"), {1, 2});
    const heed::Attended seen = example.attention(s, example.memory());
    return {{"words", example.words},
            {"query", example.attention.query(s).to_vector()},
            {"energies", example.attention.energies(s, example.memory()).to_vector()},
            {"weights", seen.weights.to_vector()},
            {"context", seen.context.to_vector()}};
}

}  // namespace site
