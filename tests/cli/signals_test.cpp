#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "cli/program/signals.hpp"
#include "tests/catch.hpp"

TEST_CASE("one Ctrl-C asks for a pause, and a second ends the program") {
    const int presses = GENERATE(1, 2);
    const pid_t child = fork();
    if (child == 0) {
        const heed::cli::PauseOnSignals signals;
        for (int i = 0; i < presses; ++i) {
            std::raise(SIGINT);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        _exit(*signals.requested() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK((presses == 1 ? status == 0 : WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
}
