#pragma once
/// \file
/// The defence against an adversary that adds many edges to a few vertices.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/detail/search/dense/message_passing.hpp>
#include <vector>

namespace swanmatch::detail {

/// Whether the degrees are far from those of G(n, p), yet become so, with a mean of 10 or more, once at most
/// a third of the vertices have gone. Aligning such planted structure can conserve more edges than the
/// truth does, so the likeliest matching of the whole graphs is then not to be trusted.
///
/// Complexity: O(n log n + m).
inline bool has_planted_hubs(const compact_graph& g) {
  std::vector<double> degrees(g.num_vertices());  // Among the vertices that are left; negative for the others.
  double sum = 0;
  double squares = 0;
  for (std::size_t v = 0; v < degrees.size(); ++v) {
    degrees[v] = static_cast<double>(g.degree(v));
    sum += degrees[v];
    squares += degrees[v] * degrees[v];
  }
  auto left = static_cast<double>(degrees.size());
  const auto varies_below = [&](double multiple) {
    const double mean = sum / left;
    return squares / left - mean * mean <= multiple * mean * (1 - mean / left);
  };
  if (sum <= 10 * left || varies_below(2)) return false;
  auto order = identity_permutation(degrees.size());
  sort_by_falling(order, [&](vertex v) { return g.degree(v); });
  order.resize(order.size() / 3);
  for (const vertex v : order) {
    sum -= 2 * degrees[v];
    squares -= degrees[v] * degrees[v];
    degrees[v] = -1;
    --left;
    for (const vertex w : g.neighbors(v)) {
      if (degrees[w] > 0) squares -= 2 * degrees[w]-- - 1;
    }
    if (sum >= 10 * left && varies_below(1.2)) return true;
  }
  return false;
}

/// Pairs to hold fixed if either graph has planted hubs: those that message passing, which sets such vertices
/// aside, is certain of. A search that was free to move them would climb from the truth to the decoy.
/// There are none without planted hubs or without a lock.
///
/// Complexity: that of has_planted_hubs() and, if it holds, that of dense_message_passing().
inline std::vector<vertex_pair> anchors_against_hubs(const compact_graph& a, const compact_graph& b, std::uint64_t seed,
                                                     const run_monitor& monitor) {
  if (!has_planted_hubs(a) && !has_planted_hubs(b)) return {};
  const auto graphs = renumbered_pair::at_random(a, b, seed);
  const dense_beliefs beliefs = dense_message_passing(graphs.first(), graphs.second(), {.seed = seed}, monitor);
  matching certain(a.num_vertices(), b.num_vertices());
  for (const auto [u, v, chance] : beliefs.posteriors) {
    if (beliefs.locked && chance > 0.999) certain.try_add(u, v);
  }
  return graphs.original(certain).pairs();
}

}  // namespace swanmatch::detail
