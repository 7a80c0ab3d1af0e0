if(TARGET swanmatch_io)
  swanmatch_test_folder(${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_io PRIVATE swanmatch::io)
endif()
