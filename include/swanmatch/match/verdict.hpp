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
inline double p_value(const cascade& search) {
  const hypothesis& best = search.best();
  const match_problem& problem = best.state.problem();
  const double bound = std::exp(-std::max(best.evidence, 0.0));
  if (bound > 0.5 || !best.stage) return bound;
  const double locality = (mean_log_locality(problem.graph(0)) + mean_log_locality(problem.graph(1))) / 2;
  const auto common = static_cast<double>(best.state.common_edges());
  if (best.evidence > common * (1.25 * locality + 1.5)) return bound;
  const auto edges = static_cast<double>(std::min(problem.graph(0).num_edges(), problem.graph(1).num_edges()));
  const double missed = edges - static_cast<double>(best.rough_edges);
  const double decoy_missed = edges - static_cast<double>(search.decoy_edges());
  // Two searches of unrelated graphs differ by a few per cent, however large the graphs are.
  const double spread = std::sqrt(missed + decoy_missed + 1 + std::pow(0.05 * missed, 2));
  return std::max(bound, std::erfc((decoy_missed - missed) / spread / std::numbers::sqrt2) / 2);
}

}  // namespace swanmatch::detail
