#include <swanmatch/swanmatch.hpp>

swanmatch::matching recover(const swanmatch::compact_graph& a, const swanmatch::compact_graph& b) {
  return swanmatch::match(a, b).map;
}
