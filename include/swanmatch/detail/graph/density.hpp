#pragma once
/// \file
/// How many edges a graph has for its size.

#include <swanmatch/graph/metrics.hpp>

namespace swanmatch::detail {

/// The share of the pairs of vertices that are edges.
inline double edge_density(const compact_graph& g) {
  return share(2 * g.num_edges(), g.num_vertices() * (g.num_vertices() - 1));
}

inline double mean_degree(const compact_graph& g) { return share(2 * g.num_edges(), g.num_vertices()); }

}  // namespace swanmatch::detail
