// What the library prints on standard error.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <functional>
#include <string>

inline std::string warnings_of(const std::function<void()>& action) {
    struct Redirection {
        std::FILE* file = std::tmpfile();
        int original = dup(STDERR_FILENO);
        Redirection() { dup2(fileno(file), STDERR_FILENO); }
        ~Redirection() {
            dup2(original, STDERR_FILENO);
            close(original);
            std::fclose(file);
        }
    } const redirection;
    action();
    std::rewind(redirection.file);
    std::string text;
    for (int c = std::fgetc(redirection.file); c != EOF; c = std::fgetc(redirection.file))
        text += static_cast<char>(c);
    return text;
}
