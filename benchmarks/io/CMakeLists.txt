if(TARGET swanmatch_io)
  target_sources(swanmatch_benchmarks PRIVATE reading.cpp)
  target_link_libraries(swanmatch_benchmarks PRIVATE swanmatch::io)
endif()
