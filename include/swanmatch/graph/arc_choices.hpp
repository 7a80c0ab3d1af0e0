#pragma once
/// \file
/// Which of a graph's directions, weights and layers to keep.

#include <optional>
#include <swanmatch/graph/compact_graph.hpp>

namespace swanmatch {

/// Whether to keep each property of the arcs. One that is left empty is kept if the graph declares it.
struct arc_choices {
  std::optional<bool> directed{};
  std::optional<bool> weighted{};
  std::optional<bool> layered{};
};

/// The properties that both have.
constexpr arc_properties common_properties(arc_properties x, arc_properties y) {
  return {x.directed && y.directed, x.weighted && y.weighted, x.layered && y.layered};
}

/// The same graph with exactly the `kept` properties. Without layers their weights add up, and without directions an
/// edge has the larger of its two weights. Complexity: O(n + m log d), or nothing if it has those already.
inline compact_graph with_properties(compact_graph g, arc_properties kept) {
  if (g.properties() == kept) return g;
  return {g.num_vertices(), g.arcs(), kept, g.layer_names()};
}

}  // namespace swanmatch
