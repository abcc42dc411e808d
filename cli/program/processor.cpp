#include "cli/program/processor.hpp"

#include <cstdio>
#include <cstdlib>

namespace heed {

// Only C functions are called here: the linker may take a template's code from a kernel's object file.
void require_supported_processor() {
#ifdef HEED_NEEDS_X86_64_V3
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        return;
    }
    std::fputs(
        "heed: this package needs an x86-64-v3 processor (AVX2, FMA and BMI2), and this one is not.\n"
        "Build Heed from source with ./run build, which uses the instructions that this processor has.\n",
        stderr);
    std::_Exit(EXIT_FAILURE);
#endif
}

}  // namespace heed
