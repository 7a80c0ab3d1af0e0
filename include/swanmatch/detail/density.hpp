#pragma once
/// \file
/// The edge probability of a graph.

#include <swanmatch/graph/metrics.hpp>

namespace swanmatch::detail {

/// The share of the pairs of vertices that are edges.
inline double edge_density(const compact_graph& g) {
  return share(2 * g.num_edges(), g.num_vertices() * (g.num_vertices() - 1));
}

}  // namespace swanmatch::detail
