if(NOT TARGET swanmatch_cli)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE "test_" "cli_" name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES
    LABELS cli ENVIRONMENT "SWANMATCH=$<TARGET_FILE:swanmatch_cli>" SKIP_RETURN_CODE 77)
endforeach()
