find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
swanmatch_program(swanmatch_cli ${sources})
set_target_properties(swanmatch_cli PROPERTIES OUTPUT_NAME swanmatch)
target_include_directories(swanmatch_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(swanmatch_cli PRIVATE SWANMATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(swanmatch_cli PRIVATE swanmatch::io CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

# The one file that includes CLI11 runs once, so optimising it would only slow the build.
set_source_files_properties(support/arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
