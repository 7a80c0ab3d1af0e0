find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
swanmatch_program(swanmatch_benchmarks ${sources})
target_link_libraries(swanmatch_benchmarks PRIVATE benchmark::benchmark_main)
target_include_directories(swanmatch_benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/tests)  # For its random graphs.

file(GLOB subprojects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(subproject IN LISTS subprojects)
  get_filename_component(folder ${subproject} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
