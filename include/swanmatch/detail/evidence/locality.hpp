#pragma once
/// \file
/// How far a graph's edges keep to clusters, or to a geometry.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// The mean, over a sample of the edges, of the logarithm of how much likelier than its degrees suggest an edge
/// is for the triangles that it closes. An edge that is no likelier counts as 0.
inline double mean_log_locality(const compact_graph& g) {
  const std::size_t slots = 2 * g.num_edges();
  const std::size_t samples = std::min<std::size_t>(slots, 1024);
  std::vector<vertex> beside(g.num_vertices(), unmatched);  // The last vertex whose neighbours were marked.
  double sum = 0;
  vertex u = 0;
  for (std::size_t k = 0; k < samples; ++k) {
    const std::size_t slot = k * slots / samples;
    while (g.first_slot(u + 1) <= slot) ++u;
    const vertex v = g.slot_target(slot);
    if (beside[v] != u) {
      for (const vertex w : g.neighbors(u)) beside[w] = u;
    }
    const auto shared = g.degree(v) > 16 * g.degree(u)
                            ? std::ranges::count_if(g.neighbors(u), [&](vertex w) { return g.has_edge(w, v); })
                            : std::ranges::count_if(g.neighbors(v), [&](vertex w) { return beside[w] == u; });
    const double product = static_cast<double>(g.degree(u)) * static_cast<double>(g.degree(v));
    const double by_degrees = std::min(1.0, product / static_cast<double>(slots));
    sum += std::log(std::max(1.0, static_cast<double>(shared) / std::sqrt(product) / by_degrees));
  }
  return sum / std::max(1.0, static_cast<double>(samples));
}

/// The median distance from vertex 0 to those that it can reach. Complexity: O(n + m).
inline std::size_t median_distance(const compact_graph& g) {
  if (g.num_vertices() == 0) return 0;
  std::vector<vertex> distance(g.num_vertices(), unmatched);
  std::vector<vertex> queue{0};
  distance[0] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const vertex w : g.neighbors(queue[next])) {
      if (distance[w] != unmatched) continue;
      distance[w] = distance[queue[next]] + 1;
      queue.push_back(w);
    }
  }
  return distance[queue[queue.size() / 2]];
}

}  // namespace swanmatch::detail
