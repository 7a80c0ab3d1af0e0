#pragma once
/// \file
/// The short cycles through each edge, which tell edges apart where degrees do not.

#include <cstdint>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/evidence/edge_evidence.hpp>
#include <vector>

namespace swanmatch::detail {

/// For each slot, the number of triangles and of 4-cycles through its edge. Complexity: O(Σ d²).
inline both<std::vector<float>> count_short_cycles(const compact_graph& g) {
  both<std::vector<float>> counts{std::vector<float>(2 * g.num_edges()), std::vector<float>(2 * g.num_edges())};
  per_thread<std::vector<std::uint32_t>> scratch;
  parallel_for(g.num_vertices(), 64, [&](std::size_t u) {
    auto& paths = scratch.local();  // Of two steps from u.
    paths.resize(g.num_vertices());
    for (const vertex v : g.neighbors(u)) {
      for (const vertex w : g.neighbors(v)) ++paths[w];
    }
    for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
      const vertex v = g.slot_target(slot);
      counts[0][slot] = static_cast<float>(paths[v]);
      for (const vertex w : g.neighbors(v)) counts[1][slot] += w == u ? 0 : static_cast<float>(paths[w] - 1);
    }
    for (const vertex v : g.neighbors(u)) {
      for (const vertex w : g.neighbors(v)) paths[w] = 0;
    }
  });
  return counts;
}

/// A cycle of k edges through a common edge is common with chance retention^(k - 1).
inline std::vector<edge_trait> cycle_traits(const compact_graph& a, const compact_graph& b, double retention) {
  const auto first = count_short_cycles(a);
  const auto second = count_short_cycles(b);
  std::vector<edge_trait> traits;
  for (const std::size_t length : {0U, 1U}) {
    constexpr std::size_t count = 8;
    traits.push_back({count,
                      {rank_levels(first[length], count), rank_levels(second[length], count)},
                      std::pow(retention, length + 2)});
  }
  return traits;
}

}  // namespace swanmatch::detail
