#pragma once
/// \file
/// The figures that `match` and `score` both print.

#include <optional>
#include <swanmatch/graph/metrics.hpp>

#include "support/summary.hpp"

namespace swanmatch::cli {

inline void add_scores(summary& found, const compact_graph& a, const compact_graph& b, const matching& map,
                       const std::optional<matching>& truth) {
  const auto sizes = [](const compact_graph& g) {
    return summary().set("vertices", g.num_vertices()).set("edges", g.num_edges());
  };
  const conservation_scores scores = conservation(a, b, map);
  found.set("a", sizes(a)).set("b", sizes(b)).set("matched", map.size()).set("common_edges", scores.common_edges);
  found.set("ec", scores.ec).set("ics", scores.ics).set("s3", scores.s3);
  if (!truth) return;
  found.set("accuracy", accuracy(a, b, map, *truth)).set("precision", precision(map, *truth));
  found.set("correct", overlap(map, *truth)).set("true_pairs", truth->size());
  found.set("true_common_edges", common_edges(a, b, *truth));
}

}  // namespace swanmatch::cli
