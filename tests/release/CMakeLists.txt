# The program that was written against Heed 0.1.0. See README.md.

add_executable(test-release main.cpp library.cpp models.cpp)
target_link_libraries(test-release PRIVATE heed::heed heed::cli)
target_compile_definitions(test-release PRIVATE
  RELEASE_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files" FORMAT_1_FILES="${PROJECT_SOURCE_DIR}/tests/models/format-1")

# The sources cannot change, so a warning must not stop them: a new option field is one that they leave out.
target_compile_options(test-release PRIVATE -O0 -w)
# They must compile from their own includes alone.
set_target_properties(test-release PROPERTIES DISABLE_PRECOMPILE_HEADERS ON UNITY_BUILD OFF)

add_test(NAME release COMMAND test-release)
