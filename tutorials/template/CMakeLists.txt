# Heed's build reads this file, so the project shares its libraries, flags and presets.

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)

add_executable(my-${name} main.cpp)
target_link_libraries(my-${name} PRIVATE heed::cli)
heed_build_quickly(my-${name} heed_standard_headers)  # precompiled headers

if(HEED_MPI)  # the same program, for mpirun
  add_executable(mpi-my-${name} main.cpp)
  target_link_libraries(mpi-my-${name} PRIVATE heed::cli heed::mpi)
endif()

if(HEED_BUILD_TESTS)
  add_executable(test-my-${name} test.cpp)
  target_compile_options(test-my-${name} PRIVATE -O0)  # a test takes longer to optimise than to run
  target_link_libraries(test-my-${name} PRIVATE heed::cli heed_test_main)
endif()
