# How the project's own programs are built. None of this reaches a consumer.
option(SWANMATCH_NATIVE "Tune the project's programs for this processor" OFF)
option(SWANMATCH_WARNINGS_AS_ERRORS "Fail on a warning in the project's programs" OFF)

function(swanmatch_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE swanmatch::swanmatch)
  set_target_properties(${name} PROPERTIES
    CXX_EXTENSIONS OFF UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
      $<$<BOOL:${SWANMATCH_WARNINGS_AS_ERRORS}>:-Werror> $<$<BOOL:${SWANMATCH_NATIVE}>:-march=native>)
  endif()
endfunction()
