#pragma once
/// \file
/// The sign of an adversary that adds many edges to a few vertices.

#include <algorithm>
#include <cstddef>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/graph/compact_graph.hpp>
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

}  // namespace swanmatch::detail
