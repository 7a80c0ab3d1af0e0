#include <swanmatch/match/compiled.hpp>
