#include "data/alignment_error.hpp"

#include <charconv>
#include <set>

#include "autograd/error.hpp"
#include "data/tokenizer.hpp"

namespace heed {
namespace {

bool read_position(std::string_view digits, int& position) {
    const char* end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data(), end, position);
    return result.ec == std::errc{} && result.ptr == end && !digits.starts_with('-');
}

}  // namespace

AlignmentStatistics& AlignmentStatistics::operator+=(const AlignmentStatistics& other) {
    predicted += other.predicted;
    sure += other.sure;
    predicted_sure += other.predicted_sure;
    predicted_possible += other.predicted_possible;
    return *this;
}

AlignmentStatistics alignment_statistics(const Alignment& predicted, const GoldAlignment& gold) {
    const std::set<Link> links(predicted.begin(), predicted.end());
    const std::set<Link> sure(gold.sure.begin(), gold.sure.end());
    const std::set<Link> possible(gold.possible.begin(), gold.possible.end());
    AlignmentStatistics statistics{.predicted = std::ssize(links), .sure = std::ssize(sure)};
    for (const Link& link : links) {
        if (sure.contains(link)) ++statistics.predicted_sure;
        if (sure.contains(link) || possible.contains(link)) ++statistics.predicted_possible;
    }
    return statistics;
}

// AER = 1 - (|A ∩ S| + |A ∩ P|) / (|A| + |S|)
double alignment_error_rate(const AlignmentStatistics& statistics) {
    const double total = statistics.predicted + statistics.sure;
    return total == 0 ? 0 : 1 - (statistics.predicted_sure + statistics.predicted_possible) / total;
}

Alignment diagonal_alignment(int source_length, int target_length) {
    Alignment links;
    for (int target = 0; target < target_length && source_length > 0; ++target) {
        const double middle = target + 0.5;
        links.push_back(
            {.source = static_cast<int>(middle * source_length / target_length), .target = target});
    }
    return links;
}

GoldAlignment parse_links(std::string_view line) {
    GoldAlignment gold;
    for (const std::string& field : split_at_spaces(line)) {
        const std::size_t dash = field.find_first_of("-?pP");
        Link link;
        if (dash == std::string::npos || !read_position(field.substr(0, dash), link.source) ||
            !read_position(field.substr(dash + 1), link.target)) {
            throw Error(
                "\"{:.40}\" is not a link; write two positions from 0, as 3-4 (sure) or 3?4 (possible)",
                field);
        }
        (field[dash] == '-' ? gold.sure : gold.possible).push_back(link);
    }
    return gold;
}

std::string format_links(const Alignment& sure, const Alignment& possible) {
    std::vector<std::string> fields;
    fields.reserve(sure.size() + possible.size());
    for (const Link& link : sure) fields.push_back(fmt::format("{}-{}", link.source, link.target));
    for (const Link& link : possible) fields.push_back(fmt::format("{}?{}", link.source, link.target));
    return join_with_spaces(fields);
}

}  // namespace heed
