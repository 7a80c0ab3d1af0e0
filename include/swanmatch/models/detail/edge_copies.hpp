#pragma once
/// \file
/// New edges that take their directions, weights and layers from edges of a given graph.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace swanmatch::detail {

/// The edge, seen from either end, that a random word picks uniformly. A loop if there is none.
inline edge random_edge(const compact_graph& g, std::uint64_t word) {
  if (g.num_edges() == 0) return {};
  const std::size_t slot = word % (2 * g.num_edges());
  const auto vertices = std::views::iota(vertex{0}, static_cast<vertex>(g.num_vertices()));
  const vertex u = *std::ranges::partition_point(vertices, [&](vertex v) { return g.first_slot(v + 1) <= slot; });
  return {u, g.slot_target(slot)};
}

/// Appends the arcs that join `ends` as `g` joins `model`, end for end. A loop is no model, and gives one plain arc.
inline void append_copy(std::vector<arc>& arcs, edge ends, const compact_graph& g, edge model) {
  if (g.properties() == arc_properties{} || ends.u == ends.v || model.u == model.v) {
    arcs.push_back({ends.u, ends.v});
    return;
  }
  const auto copy = [&](edge target, edge source) {
    g.for_each_arc(g.slot(source.u, source.v),
                   [&](std::uint32_t layer, float weight) { arcs.push_back({target.u, target.v, weight, layer}); });
  };
  copy(ends, model);
  if (g.properties().directed) copy({ends.v, ends.u}, {model.v, model.u});
}

}  // namespace swanmatch::detail
