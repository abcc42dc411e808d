// Printing a tensor:
//
//     [[ 1.0000, -2.5000],
//      [ 0.1250,  4.0000]] float32 [2, 2]
#include <algorithm>
#include <cmath>
#include <ostream>

#include "autograd/tensor.hpp"

namespace heed {
namespace {

constexpr Index longest_whole_axis = 12;
constexpr Index edge = 3;  // entries shown at each end of a longer axis

// The text around the numbers: before[i] comes before numbers[i], and the last one closes the brackets.
struct Layout {
    std::vector<std::string> before{""};
    std::vector<double> numbers;

    void add(const Tensor& x, int depth) {
        if (x.rank() == 0) {
            numbers.push_back(x.item());
            before.emplace_back();
            return;
        }
        const Index count = x.size(0);
        const Shape inner(x.shape().begin() + 1, x.shape().end());
        const std::string comma =
            inner.empty() ? ", "
                          : "," + std::string(std::min(x.rank() - 1, 2), '\n') + std::string(depth + 1, ' ');
        before.back() += '[';
        for (Index i = 0; i < count; ++i) {
            if (i > 0) before.back() += comma;
            if (count > longest_whole_axis && i == edge) {
                before.back() += "..." + comma;
                i = count - edge;
            }
            add(x.part(inner, i * element_count(inner)), depth + 1);
        }
        before.back() += ']';
    }
};

// One notation for all of them, so that the points line up.
std::vector<std::string> written(const std::vector<double>& numbers) {
    bool whole = true;
    double largest = 0;
    for (const double number : numbers) {
        if (!std::isfinite(number)) continue;
        whole = whole && number == std::trunc(number);
        largest = std::max(largest, std::abs(number));
    }
    std::vector<std::string> texts;
    for (const double number : numbers) {
        if (std::isnan(number)) {
            texts.emplace_back("nan");  // its sign means nothing
        } else if (whole && largest < 1e10) {
            texts.push_back(fmt::format("{:.0f}", number + 0.0));  // -0 + 0 is 0
        } else if (largest >= 1e-2 && largest < 1e6) {
            texts.push_back(fmt::format("{:.4f}", number + 0.0));
        } else {
            texts.push_back(fmt::format("{:.4e}", number + 0.0));
        }
    }
    return texts;
}

}  // namespace

std::string to_string(const Tensor& tensor) {
    if (!tensor.defined()) return "(no tensor)";
    const std::string kind = to_string(tensor.dtype()) + " " + to_string(tensor.shape());
    if (tensor.size() == 0) return "[] " + kind;

    Layout layout;
    layout.add(tensor, 0);
    const std::vector<std::string> numbers = written(layout.numbers);
    std::size_t width = 0;
    for (const std::string& number : numbers) width = std::max(width, number.size());

    std::string text;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        text += fmt::format("{}{:>{}}", layout.before[i], numbers[i], width);
    }
    return text + layout.before.back() + " " + kind;
}

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) { return stream << to_string(tensor); }

}  // namespace heed
