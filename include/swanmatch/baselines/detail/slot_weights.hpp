#pragma once
/// \file
/// The entries of a weighted adjacency matrix, in the order of the graph's slots.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// For the slot at u of its edge to w, entry (u, w) of the adjacency matrix with the `used` directions and weights.
/// Without directions an edge has the larger of its two weights. The unit is the largest entry, so that no product
/// overflows.
inline std::vector<float> slot_weights(const compact_graph& g, arc_properties used) {
  std::vector<float> weights(2 * g.num_edges());
  float largest = 0;
  for (vertex u = 0; u < g.num_vertices(); ++u) {
    for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
      float weight = g.arc_weight(slot);
      if (g.properties().directed && !used.directed)
        weight = std::fmax(weight, g.arc_weight(g.slot(g.slot_target(slot), u)));
      if (std::isnan(weight)) continue;
      weights[slot] = used.weighted ? weight : 1;
      largest = std::max(largest, std::abs(weights[slot]));
    }
  }
  if (largest == 0) return weights;
  for (float& weight : weights) weight /= largest;
  return weights;
}

/// The same for the transpose.
inline std::vector<float> transposed(const compact_graph& g, const std::vector<float>& weights) {
  std::vector<float> reversed(weights.size());
  for (vertex u = 0; u < g.num_vertices(); ++u) {
    for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
      reversed[slot] = weights[g.slot(g.slot_target(slot), u)];
    }
  }
  return reversed;
}

}  // namespace swanmatch::detail
