#pragma once

#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace nauty_test {

struct nauty_answer {
  std::vector<swanmatch::edge> edges;  // Of nauty's canonical form.
  std::vector<swanmatch::vertex> orbit;
  double automorphisms = 0;
};

nauty_answer ask_nauty(const swanmatch::compact_graph& g);

}  // namespace nauty_test
