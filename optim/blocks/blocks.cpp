#include "optim/blocks/blocks.hpp"

#include <algorithm>
#include <optional>

#include "autograd/runtime/warning.hpp"

namespace heed::detail {
namespace {

// A norm or a mean of a piece is not the parameter's, and nothing else would show it.
class ReductionSpotter : public Observer {
    void after_forward(std::string_view name, Tensor& result, const std::vector<Tensor>&) override {
        // mean() is made of sum, and max() of pick.
        if (result.size() > 1 || (name != "sum" && name != "pick" && name != "matmul")) return;
        throw Error(
            "an optimizer's update() reduces a block to one number, but it is given large parameters in "
            "pieces of {} elements. To get each whole, override needs_whole_tensors() to return true",
            block_size);
    }
};

}  // namespace

std::vector<Place> places_of(const Optimizer& optimizer, bool whole_tensors) {
    std::vector<Place> places;
    for (std::size_t i = 0; i < optimizer.parameters().size(); ++i) {
        const Tensor& parameter = optimizer.parameters()[i].tensor;
        if (!parameter.requires_grad()) continue;
        if (whole_tensors) places.push_back({i, 0, parameter.shape()});
        for (Index offset = 0; !whole_tensors && offset < parameter.size(); offset += block_size) {
            places.push_back({i, offset, {std::min(block_size, parameter.size() - offset)}});
        }
    }
    if (places.empty())
        warn_once(
            "every parameter of this optimizer is frozen. With LoRA, make the optimizer after add_lora");
    return places;
}

void note_step(const Optimizer& optimizer) {
    for (const auto& [name, parameter] : optimizer.parameters()) {
        if (parameter.requires_grad()) parameter.note_change();
    }
}

void update_block(const Optimizer& optimizer, const Place& place, const Tensor& gradient) {
    const NoGrad no_grad;
    std::optional<ReductionSpotter> spotter;
    if (place.offset == block_size) spotter.emplace();  // a parameter's second piece
    optimizer.update(optimizer.block(place.parameter, place.offset, gradient));
}

}  // namespace heed::detail
