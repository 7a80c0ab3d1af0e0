swanmatch_program(swanmatch_corruption experiments.cpp)

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_custom_target(figure1
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/figure1.py $<TARGET_FILE:swanmatch_corruption>
            ${PROJECT_SOURCE_DIR}/docs/images/figure1.svg
    DEPENDS swanmatch_corruption USES_TERMINAL COMMENT "Redrawing Figure 1")
endif()
