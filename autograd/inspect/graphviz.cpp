#include "autograd/graphviz.hpp"

#include <unordered_map>

#include "autograd/graph.hpp"

namespace heed {
namespace {

// In a quoted label, Graphviz gives meaning to quotes, backslashes and entities such as &lt;.
std::string escaped(const std::string& name) {
    std::string text;
    for (const char c : name) {
        if (c == '"' || c == '\\') text += '\\';
        text += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        if (c == '&') text += "amp;";
    }
    return text;
}

}  // namespace

std::string to_graphviz(const Tensor& result) {
    if (!result.requires_grad()) {
        throw Error("to_graphviz: the tensor is in no graph; it is a constant, or was computed under NoGrad");
    }
    std::string text =
        "digraph heed {\n"
        "  rankdir=LR;\n"
        "  node [shape=box, fontname=\"Helvetica\", fontsize=11, color=\"#555555\"];\n"
        "  edge [color=\"#555555\", arrowsize=0.7];\n";

    // Nodes are numbered as they are found, so one graph always gives one text.
    std::vector<const detail::Node*> nodes{result.node().get()};
    std::unordered_map<const detail::Node*, std::size_t> numbers{{nodes[0], 0}};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const detail::Node& node = *nodes[i];
        if (!node.is_leaf && !node.backward) {
            throw Error("to_graphviz: backward() has freed this '{}'; draw the graph before calling it",
                        node.name);
        }
        text += fmt::format("  n{} [label=\"{}\\n{}\", {}];\n", i,
                            node.name.empty() ? "leaf" : escaped(node.name), node.shape,
                            node.is_leaf ? "style=filled, fillcolor=\"#dbe9f6\"" : "style=rounded");
        for (const auto& input : node.inputs) {
            if (!input) continue;
            const auto [entry, is_new] = numbers.emplace(input.get(), nodes.size());
            if (is_new) nodes.push_back(input.get());
            text += fmt::format("  n{} -> n{};\n", entry->second, i);
        }
    }
    return text + "}\n";
}

}  // namespace heed
