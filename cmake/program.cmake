# How the project's own programs are built. None of this reaches a consumer.
option(SWANMATCH_NATIVE "Tune the project's programs for this processor" OFF)
option(SWANMATCH_WARNINGS_AS_ERRORS "Fail on a warning in the project's programs" OFF)

if(NOT (SWANMATCH_BUILD_CLI OR SWANMATCH_BUILD_TESTS OR SWANMATCH_BUILD_EXAMPLES OR SWANMATCH_BUILD_BENCHMARKS))
  return()
endif()

# The programs share one compiled copy of `match`, and its flags.
add_library(swanmatch_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/compiled_match.cpp)
target_link_libraries(swanmatch_compiled PUBLIC swanmatch::swanmatch)
target_compile_definitions(swanmatch_compiled PUBLIC SWANMATCH_SEPARATE_COMPILATION)
set_target_properties(swanmatch_compiled PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(swanmatch_compiled PUBLIC -Wall -Wextra -Wpedantic -Wshadow
    $<$<BOOL:${SWANMATCH_WARNINGS_AS_ERRORS}>:-Werror> $<$<BOOL:${SWANMATCH_NATIVE}>:-march=native>)
endif()

function(swanmatch_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE swanmatch_compiled)
  set_target_properties(${name} PROPERTIES
    CXX_EXTENSIONS OFF UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()
