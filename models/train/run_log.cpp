#include "models/run_log.hpp"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <set>

#include "models/files/json.hpp"
#include "models/run_folder.hpp"
#include "nn/atomic_file.hpp"

namespace heed {
namespace {

using detail::JsonFields, detail::JsonObject, detail::to_json;

// An unfinished last line is left out, because its writer was killed or is still writing.
std::vector<std::string> whole_lines(std::istream& file) {
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line) && (!file.eof() || line.ends_with('}'));)
        lines.push_back(line);
    return lines;
}

std::string start_line(const RunDescription& run) {
    return to_json({{"event", "start"},
                    {"model", run.model},
                    {"max_length", run.max_length},
                    {"parameters", run.parameters},
                    {"training_" + run.unit, run.training_examples},
                    {"validation_" + run.unit, run.validation_examples},
                    {"steps_per_epoch", run.steps_per_epoch},
                    {"total_steps", run.total_steps}});
}

RunDescription description_in(const JsonObject& line) {
    std::string unit = RunDescription().unit;
    for (const auto& [key, value] : line.fields) {
        if (key.starts_with("training_")) unit = key.substr(key.find('_') + 1);
    }
    return {.model = line.get<std::string>("model"),
            .max_length = line.get<Index>("max_length"),
            .unit = unit,
            .parameters = line.get<Index>("parameters"),
            .training_examples = line.get<Index>("training_" + unit),
            .validation_examples = line.get<Index>("validation_" + unit),
            .steps_per_epoch = line.get<Index>("steps_per_epoch"),
            .total_steps = line.get<Index>("total_steps")};
}

std::string point_line(const std::string& event, const LogPoint& point, const JsonFields& more = {}) {
    JsonFields fields{{"event", event},
                      {"step", point.step},
                      {"epoch", std::round(point.epoch * 1e4) / 1e4},
                      {"seconds", std::round(point.seconds * 1e3) / 1e3},
                      {"loss", point.loss}};
    fields.insert(fields.end(), point.measures.begin(), point.measures.end());
    fields.insert(fields.end(), more.begin(), more.end());
    return to_json(fields);
}

LogPoint point_in(const JsonObject& line) {
    LogPoint point{.step = line.get<Index>("step"),
                   .epoch = line.get<double>("epoch"),
                   .seconds = line.get<double>("seconds"),
                   .loss = line.get<double>("loss")};
    for (const auto& [key, value] : line.fields) {
        const bool is_number =
            value && (std::holds_alternative<double>(*value) || std::holds_alternative<Index>(*value));
        if (is_number && key != "step" && key != "epoch" && key != "seconds" && key != "loss")
            point.measures[key] = line.get<double>(key);
    }
    return point;
}

// -1 for the first line, and for one that a power cut has garbled.
Index step_in(const std::string& line) try {
    return JsonObject(line, "").get<Index>("step");
} catch (const Error&) {
    return -1;
}

}  // namespace

bool is_log_key(const std::string& key) {
    static const std::set<std::string> keys{
        "event", "step",       "epoch", "seconds",       "loss",
        "best",  "perplexity", "rate",  "gradient_norm", "tokens_per_second"};
    return keys.contains(key);
}

RunLog read_run_log(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::string name = std::filesystem::is_directory(path, ignored) ? path / log_file_name : path;
    std::ifstream file(name);
    if (!file) throw Error("cannot open {}: {}", name, std::strerror(errno));
    const std::vector<std::string> lines = whole_lines(file);
    if (lines.empty()) throw Error("{} is empty", name);

    RunLog log{.run = description_in(JsonObject(lines[0], name + ", line 1"))};
    for (std::size_t i = 1; i < lines.size(); ++i) {
        if (lines[i].find_first_not_of(" \t\r") == std::string::npos) continue;
        const JsonObject line(lines[i], fmt::format("{}, line {}", name, i + 1));
        const auto event = line.get<std::string>("event");
        if (event != "train" && event != "valid") continue;
        const LogPoint point = point_in(line);
        (event == "train" ? log.training : log.validation).push_back(point);
        log.seconds = point.seconds;
        log.finished = point.step == log.run.total_steps;
    }
    return log;
}

namespace detail {

LogWriter::LogWriter(std::filesystem::path path, const RunDescription& run, Index steps_done)
    : path_(std::move(path)) {
    std::string kept = start_line(run) + '\n';
    std::ifstream old(path_);
    for (const std::string& line : whole_lines(old)) {
        const Index step = step_in(line);
        if (step >= 0 && step <= steps_done && steps_done > 0) kept += line + '\n';
    }
    write_atomically(path_, kept);
}

void LogWriter::training(const LogPoint& point) const { append(point_line("train", point)); }

void LogWriter::validation(const LogPoint& point, bool best) const {
    append(point_line("valid", point, {{"best", best}}));
}

void LogWriter::append(const std::string& line) const {
    std::ofstream file(path_, std::ios::app);
    file << line + '\n' << std::flush;
    if (!file) throw Error("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace detail
}  // namespace heed
