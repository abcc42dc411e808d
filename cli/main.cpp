#include "cli/cli.hpp"
#include "cli/program/processor.hpp"

int main(int argc, char** argv) {
    heed::require_supported_processor();
    return heed::cli::run(argc, argv, {.form = heed::Form::fused});
}
