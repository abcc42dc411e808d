#include "cli/commands/seed_groups.hpp"

#include <cmath>
#include <set>

#include "data/lines.hpp"
#include "models/run_folder.hpp"
#include "models/run_log.hpp"

namespace heed::detail {
namespace {

struct SeededSettings {
    std::string seed{}, rest{};
};

// The shards only change the random numbers, as the seed does. A preset has been spelt out in the other
// lines.
SeededSettings read_seeded_settings(const std::filesystem::path& file) {
    SeededSettings settings;
    for (const std::string& line : read_lines(file)) {
        const std::string name = line.substr(0, line.find(' '));
        if (name == "seed") {
            settings.seed = line;
        } else if (name != "shards" && name != "preset" && name != "checkpoint-every") {
            settings.rest += line + '\n';
        }
    }
    return settings;
}

Report::Spread spread_of(const std::vector<double>& values) {
    double mean = 0, squares = 0;
    for (const double value : values) mean += value / std::ssize(values);
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {.mean = mean, .deviation = std::sqrt(squares / (std::ssize(values) - 1))};
}

}  // namespace

std::vector<Report::SeedGroup> seed_groups(const std::vector<std::string>& paths, const Report& report) {
    std::map<std::string, std::vector<std::size_t>> alike;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const std::filesystem::path run = paths[i];
        if (!exists(run / settings_file_name) || !exists(run / log_file_name) || !read_run_log(run).finished)
            continue;
        const SeededSettings settings = read_seeded_settings(run / settings_file_name);
        if (seen.insert(settings.rest + settings.seed).second) alike[settings.rest].push_back(i);
    }
    std::set<std::vector<std::size_t>> in_order;
    for (const auto& [settings, runs] : alike) {
        if (runs.size() > 1) in_order.insert(runs);
    }
    std::vector<Report::SeedGroup> groups;
    for (const std::vector<std::size_t>& runs : in_order) {
        std::vector<std::string> names;
        std::vector<double> bleu, chrf;
        for (const std::size_t i : runs) {
            names.push_back(report.models[i].name);
            bleu.push_back(report.models[i].bleu);
            chrf.push_back(report.models[i].chrf.value_or(0));
        }
        groups.push_back({names, spread_of(bleu), spread_of(chrf)});
    }
    return groups;
}

}  // namespace heed::detail
