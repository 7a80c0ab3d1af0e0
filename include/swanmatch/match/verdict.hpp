#pragma once
/// \file
/// Whether the best matching shows the graphs to be related.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <swanmatch/match/cascade.hpp>

namespace swanmatch::detail {

/// The p-value against independent graphs with the degrees of these two.
///
/// Clusters, blocks or a geometry that both graphs share also let a matching conserve edges. Unless the
/// evidence is far beyond what they could explain, the search is run again with its own pairs ruled out.
/// Shared structure serves that decoy as well as it served the winner, and a true correspondence does not.
/// The larger of the two p-values is returned, so the bound under the null still holds.
inline double p_value(const cascade& search, double locality) {
  const hypothesis& best = search.best();
  const match_problem& problem = best.state.problem();
  const double bound = std::exp(-std::max(best.evidence, 0.0));
  if (bound > 0.5 || !best.stage) return bound;
  const auto common = static_cast<double>(best.state.common_edges());
  const auto edges = static_cast<double>(std::min(problem.graph(0).num_edges(), problem.graph(1).num_edges()));
  const auto& keep = best.state.model().noise.rates().keep;
  const double allowance = std::min(1.25, 0.4 + 5 * (1 - std::max(keep[0], keep[1])));  // Structure alone misses edges.
  if (best.evidence > common * (1.0 * allowance * locality + 1.5)) return bound;
  double against_decoys = 1;
  for (const cascade::success& found : search.successes()) {
    const double missed = edges - static_cast<double>(found.edges);
    const double decoy_missed = edges - static_cast<double>(search.decoy_edges(found.stage));
    // Two searches of unrelated graphs differ by a few per cent, however large the graphs are.
    const double spread = std::sqrt(missed + decoy_missed + 1 + std::pow(0.05 * missed, 2));
    against_decoys = std::erfc((decoy_missed - missed) / spread / std::numbers::sqrt2) / 2;
    if (against_decoys < 1e-3) break;
  }
  return std::max(bound, against_decoys);
}

}  // namespace swanmatch::detail
