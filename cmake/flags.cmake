# Compiler flags. They reach Heed's own folders only, never a project that includes Heed.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_definitions(HEED_VERSION="${PROJECT_VERSION}")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # clang 19 warns about the inside of libstdc++ 12's std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(HEED_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# The time goes into OpenBLAS and the kernels, so -O2 is enough elsewhere, and compiles sooner.
# A parent project that names no build type gets it too.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options($<$<CONFIG:>:-O2>)

# Exercises and labs are compiled outside CMake, so they are told what CMake 3 adds by itself on macOS.
set(heed_course_flags "${CMAKE_CXX_FLAGS}")
if(CMAKE_OSX_SYSROOT)
  string(APPEND heed_course_flags " -isysroot \"${CMAKE_OSX_SYSROOT}\"")
endif()

# The kernels are optimised in every build type: Eigen is only fast once inlined.
# There is no -ffast-math, which would hide NaNs and reorder sums.
set(heed_kernel_flags -O3 -fno-math-errno -DEIGEN_NO_DEBUG)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # g++ 12 warns about its own AVX-512 header.
  list(APPEND heed_kernel_flags -Wno-maybe-uninitialized -Wno-uninitialized -Wno-ignored-attributes)
endif()

set(heed_processor_needs "")
if(HEED_NATIVE AND NOT CMAKE_CROSSCOMPILING)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
    set(native -march=native)
  else()
    set(native -mcpu=native)
  endif()
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(${native} HEED_COMPILER_KNOWS_NATIVE)
  if(HEED_COMPILER_KNOWS_NATIVE)
    list(APPEND heed_kernel_flags ${native})
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  list(APPEND heed_kernel_flags -march=x86-64-v3)
  set(heed_processor_needs HEED_NEEDS_X86_64_V3)
endif()
