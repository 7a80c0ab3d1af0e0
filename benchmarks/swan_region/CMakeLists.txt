swanmatch_program(swan_region swan_region.cpp)
