// A program's own subcommands, run in this process.
#include "cli/subcommands.hpp"

#include <unistd.h>

#include <cstdio>
#include <new>

#include "tests/catch.hpp"
#include "tests/cli/program.hpp"

namespace {

using heed::cli::Command;
using heed::cli::Subcommand;

// While it lives, what is written to `stream` goes to a file.
class Redirect {
public:
    Redirect(std::FILE* stream, const std::string& path) : stream_(stream), saved_(dup(fileno(stream))) {
        std::fflush(stream);
        std::FILE* file = std::fopen(path.c_str(), "w");
        dup2(fileno(file), fileno(stream));
        std::fclose(file);
    }
    Redirect(const Redirect&) = delete;
    Redirect& operator=(const Redirect&) = delete;
    ~Redirect() {
        std::fflush(stream_);
        dup2(saved_, fileno(stream_));
        close(saved_);
    }

private:
    std::FILE* stream_;
    int saved_;
};

int greet(Command& command) {
    std::string name;
    command.option("NAME", name, "Whom to greet").required();
    command.parse();
    if (name == "nobody") throw heed::Error("nobody is there");
    if (name == "everybody") throw std::bad_alloc();
    fmt::print("Hello, {}\n", name);
    return 7;
}

enum class BuiltIns { with, without };

Outcome run_mine(BuiltIns built_ins, std::vector<const char*> words) {
    const std::vector<Subcommand> own{{"greet-somebody", greet, "Say hello"},
                                      {"bleu", greet, "My own score"}};
    words.insert(words.begin(), "bin/mine");
    const int count = static_cast<int>(words.size());
    const Scratch scratch;
    int status = 0;
    {
        const Redirect out(stdout, scratch.path("out")), err(stderr, scratch.path("err"));
        status = built_ins == BuiltIns::with ? heed::cli::run(count, words.data(), {}, own)
                                             : heed::cli::run_only(count, words.data(), own);
    }
    return {status, contents_of(scratch.path("out")), contents_of(scratch.path("err"))};
}

}  // namespace

TEST_CASE("a subcommand of one's own has the usual help, errors and exit statuses") {
    const BuiltIns built_ins = GENERATE(BuiltIns::with, BuiltIns::without);
    const Outcome greeted = run_mine(built_ins, {"greet-somebody", "Ada"});
    CHECK(greeted.status == 7);
    CHECK(greeted.out == "Hello, Ada\n");
    CHECK_THAT(run_mine(built_ins, {"--help"}).out, mentions("  greet-somebody  Say hello\n"));

    const Outcome help = run_mine(built_ins, {"help", "greet-somebody"});
    CHECK(help.status == 0);
    CHECK_THAT(help.out, mentions("Say hello.") && mentions("Whom to greet"));

    const Outcome mistyped = run_mine(built_ins, {"greet-somebody"});
    CHECK(mistyped.status == 2);
    CHECK(mistyped.err == "mine greet-somebody: NAME is required (see `mine greet-somebody --help`)\n");

    const Outcome failed = run_mine(built_ins, {"greet-somebody", "nobody"});
    CHECK(failed.status == 1);
    CHECK(failed.err == "mine greet-somebody: nobody is there\n");
}

TEST_CASE("an extra subcommand replaces the built-in one of its name, and no other") {
    CHECK(run_mine(BuiltIns::with, {"bleu", "Ada"}).out == "Hello, Ada\n");
    CHECK(run_mine(BuiltIns::with, {"translate", "--help"}).status == 0);
    CHECK_THAT(run_mine(BuiltIns::with, {"--help"}).out, mentions("My own score") && !mentions("sacreBLEU"));
}

TEST_CASE("run_only says nothing of translation") {
    CHECK_THAT(run_mine(BuiltIns::without, {"translate"}).err, mentions("no command \"translate\""));
    CHECK_THAT(run_mine(BuiltIns::without, {"--help"}).out, !mentions("translat") && !mentions("train"));
    CHECK_THAT(run_mine(BuiltIns::without, {"greet-somebody", "everybody"}).err,
               mentions("out of memory") && !mentions("--beam"));
}
