// A packaged heed checks that the processor has the instructions that its kernels were compiled for.
#pragma once

namespace heed {

// Explains and exits if it does not. Call it before anything else. In a native build it does nothing.
void require_supported_processor();

}  // namespace heed
