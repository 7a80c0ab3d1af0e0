#pragma once

#include <algorithm>
#include <cstddef>
#include <swanmatch/graph/matching.hpp>

namespace oracle {

/// N(u, v) of Algorithm 3.20, from its definition.
inline std::size_t witnesses(const swanmatch::compact_graph& a, const swanmatch::compact_graph& b,
                             const swanmatch::matching& map, swanmatch::vertex u, swanmatch::vertex v) {
  if (u == swanmatch::unmatched || v == swanmatch::unmatched) return 0;
  return static_cast<std::size_t>(std::ranges::count_if(
      a.neighbors(u), [&](swanmatch::vertex w) { return map[w] != swanmatch::unmatched && b.has_edge(v, map[w]); }));
}

}  // namespace oracle
