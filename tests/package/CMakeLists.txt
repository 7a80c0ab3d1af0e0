find_package(Python3 REQUIRED COMPONENTS Interpreter)
get_target_property(eigen_folders Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(boost_folders Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
list(GET eigen_folders 0 eigen_folder)
list(GET boost_folders 0 boost_folder)

set(ways fetch_content bare_include)
if(SWANMATCH_INSTALL AND TARGET swanmatch_cli)
  list(APPEND ways find_package)
endif()
set(environment
  SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER} CMAKE=${CMAKE_COMMAND}
  CPACK=${CMAKE_CPACK_COMMAND} EIGEN=${eigen_folder} BOOST=${boost_folder})
foreach(way IN LISTS ways)
  add_test(NAME package_${way}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py Consumer.test_${way})
  set_tests_properties(package_${way} PROPERTIES LABELS package ENVIRONMENT "${environment}")
endforeach()
