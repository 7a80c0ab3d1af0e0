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

/// The two counts as the weights of two layers. The graphs must outlive the term.
inline edge_evidence cycle_evidence(const compact_graph& a, const compact_graph& b) {
  constexpr double correlation = 0.45;  // A cycle of k edges through a common edge is common with chance keep^(k - 1).
  auto marks = std::make_shared<both<arc_marks>>();
  for (const std::size_t side : {0U, 1U}) {
    const compact_graph& g = side == 0 ? a : b;
    const auto counts = count_short_cycles(g);
    std::vector<arc> arcs;
    for (const auto [u, v] : g.edges()) {
      for (const std::uint32_t layer : {0U, 1U}) arcs.push_back({u, v, counts[layer][g.slot(u, v)], layer});
    }
    const arc_properties used{.weighted = true, .layered = true};
    (*marks)[side] = {compact_graph(g.num_vertices(), arcs, used), used};
  }
  return {{&a, &b}, arc_evidence(std::move(marks), correlation)};
}

}  // namespace swanmatch::detail
