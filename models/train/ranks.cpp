#include "models/train/ranks.hpp"

#include <algorithm>

namespace heed::detail {

Ranks& (*join_ranks)() = nullptr;

Ranks& ranks() {
    static Ranks alone;
    return join_ranks != nullptr ? join_ranks() : alone;
}

std::vector<double> Ranks::sums(const std::vector<double>& numbers) {
    const Tensor all = Tensor::from(numbers, {std::ssize(numbers)}, DType::float64);
    sum({all});
    return all.to_vector();
}

void Ranks::share_weights(const std::vector<NamedTensor>& weights) {
    std::vector<Tensor> tensors;
    for (const auto& [name, tensor] : weights) tensors.push_back(tensor);
    copy_from_first(tensors);
}

void Ranks::require_same(std::string_view text, std::string_view what) {
    std::vector<double> hashes(count_);
    hashes[mine_] = static_cast<double>(std::hash<std::string_view>()(text));
    hashes = sums(hashes);
    const auto other = std::adjacent_find(hashes.begin(), hashes.end(), std::not_equal_to<>());
    if (other == hashes.end()) return;
    throw Error(
        "ranks 0 and {} differ in their {}. Every rank needs the same command and files, and must see the "
        "run's folder",
        other - hashes.begin() + 1, what);
}

}  // namespace heed::detail
