find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
swanmatch_program(swanmatch_benchmarks ${sources})
target_link_libraries(swanmatch_benchmarks PRIVATE benchmark::benchmark_main)
