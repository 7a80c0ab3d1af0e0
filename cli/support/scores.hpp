#pragma once
/// \file
/// The figures that `match` and `score` both print.

#include <cmath>
#include <optional>
#include <swanmatch/graph/metrics.hpp>

#include "support/summary.hpp"

namespace swanmatch::cli {

/// The ordered pairs of vertices that an arc joins, in any layer; without directions, the edges.
inline std::size_t counted_edges(const compact_graph& g) {
  if (!g.properties().directed) return g.num_edges();
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < 2 * g.num_edges(); ++slot) count += std::isnan(g.arc_weight(slot)) ? 0 : 1;
  return count;
}

/// The scores count arcs if the graphs are directed. `used` names what went into the figures.
inline void add_scores(summary& found, const compact_graph& a, const compact_graph& b, const matching& map,
                       const std::optional<matching>& truth, const std::vector<std::string>& used) {
  const auto sizes = [](const compact_graph& g) {
    summary size;
    size.set("vertices", g.num_vertices()).set("edges", g.num_edges());
    if (g.properties().directed) size.set("arcs", counted_edges(g));
    if (g.properties().layered) size.set("layers", g.layer_names().size());
    return size;
  };
  const conservation_scores scores = conservation(a, b, map);
  found.set("a", sizes(a)).set("b", sizes(b)).set("used", used);
  found.set("matched", map.size()).set("common_edges", scores.common_edges);
  found.set("ec", scores.ec).set("ics", scores.ics).set("s3", scores.s3);
  if (!truth) return;
  found.set("accuracy", accuracy(a, b, map, *truth)).set("precision", precision(map, *truth));
  found.set("correct", overlap(map, *truth)).set("true_pairs", truth->size());
  found.set("true_common_edges", common_edges(a, b, *truth));
}

}  // namespace swanmatch::cli
