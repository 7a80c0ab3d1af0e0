swanmatch_program(swanmatch_power power.cpp)
