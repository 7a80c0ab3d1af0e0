find_package(Catch2 2 CONFIG REQUIRED)

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_features(test_main PUBLIC cxx_std_20)
target_compile_options(test_main PRIVATE -O0)

# One program for each folder. A folder with a CMakeLists.txt of its own is left to that.
function(swanmatch_test_folder folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  swanmatch_program(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_main)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE SWANMATCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(test_${name} PRIVATE $<$<CONFIG:Release>:-O1>)  # Compiling outlasts running.
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
foreach(folder IN LISTS folders)
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  elseif(IS_DIRECTORY ${folder} AND NOT folder MATCHES "/support$")
    swanmatch_test_folder(${folder})
  endif()
endforeach()
