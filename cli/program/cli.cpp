#include "cli/cli.hpp"

#include <csignal>
#include <new>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace heed::cli {
namespace {

struct Subcommand {
    const char* name;
    int (*function)(Command&);
    const char* summary;
};

constexpr Subcommand subcommands[] = {
    {"train", train_command, "Train a model on a corpus"},
    {"translate", translate_command, "Translate standard input, line for line"},
    {"score", score_command, "Give the log-probability of each pair's target"},
    {"bleu", bleu_command, "Score translations against references, as sacreBLEU does"},
    {"evaluate", evaluate_command, "Measure a model on a test set: BLEU, chrF, perplexity and more"},
    {"align", align_command, "Show where a model looks as it translates a sentence"},
    {"report", report_command, "Compare models on one page, with the paper's table and figures"},
    {"data", data_command, "Describe a corpus, print its pairs or split it"},
    {"check", check_command, "Look for the faults that keep a model from learning"},
};

std::string overview(const std::string& program) {
    std::string text = fmt::format(
        "Train and run translation models with attention.\n\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n",
        program);
    for (const Subcommand& each : subcommands) text += fmt::format("  {:<11}{}\n", each.name, each.summary);
    return text + fmt::format(
                      "\nOptions:\n"
                      "  -h, --help  Show this help; `{0} COMMAND --help` shows a command's\n"
                      "  --version   Show Heed's version\n"
                      "\nExample:\n"
                      "  {0} train --train builtin:train --out runs/first\n"
                      "  echo 'The cat sleeps.' | {0} translate runs/first\n",
                      program);
}

// Adds the subcommand to `name`, for messages.
int dispatch(std::string& name, std::vector<std::string> words, const Settings& settings) {
    if (words.empty()) {
        fmt::print(stderr, "{}", overview(name));
        return 2;
    }
    if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
    if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
        fmt::print("{}", overview(name));
        return 0;
    }
    if (words[0] == "--version") {
        fmt::print("heed {}\n", HEED_VERSION);
        return 0;
    }
    for (const Subcommand& subcommand : subcommands) {
        if (words[0] != subcommand.name) continue;
        name += " " + words[0];
        Command command(name, subcommand.summary, {words.begin() + 1, words.end()},
                        settings.form == Form::fused);
        try {
            return subcommand.function(command);
        } catch (const HelpShown&) {
            return 0;
        }
    }
    throw UsageError("there is no command \"{}\"", words[0]);
}

}  // namespace

std::string& program_as_typed() {
    static std::string program = "heed";
    return program;
}

int run(int argc, const char* const* argv, const Settings& settings) {
    // `heed translate | head` ends quietly, even if the parent process ignores this signal.
    std::signal(SIGPIPE, SIG_DFL);
    program_as_typed() = argv[0];
    std::string name = std::filesystem::path(argv[0]).filename();
    try {
        const int status = dispatch(name, {argv + 1, argv + argc}, settings);
        flush_output();
        return status;
    } catch (const UsageError& error) {
        note(fmt::format("{0}: {1} (see `{0} --help`)", name, error.what()));
        return 2;
    } catch (const std::bad_alloc&) {
        note(name +
             ": out of memory; try a smaller corpus, model, --batch-size or --beam, or fewer --threads");
    } catch (const std::system_error& error) {
        // fmt::print reports a failed write without saying where to.
        const bool unwritten = std::ferror(stdout) != 0;
        note(name + ": " +
             (unwritten ? "cannot write to standard output: " + error.code().message() : error.what()));
    } catch (const std::exception& error) {
        note(name + ": " + error.what());
    }
    return 1;
}

}  // namespace heed::cli
