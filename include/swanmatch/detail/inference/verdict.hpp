#pragma once
/// \file
/// Whether the best matching shows the graphs to be related.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <swanmatch/detail/base/disjoint_sets.hpp>
#include <swanmatch/detail/inference/cascade.hpp>

namespace swanmatch::detail {

/// The number of independent cycles among the common edges. Any two trees have large subtrees in common.
inline std::size_t common_cycles(const alignment& state) {
  disjoint_sets pieces(state.problem().size(0));
  std::size_t cycles = 0;
  for (const auto [u, v] : intersection_graph(state.graph(0), state.graph(1), state.map()).edges())
    cycles += pieces.join(u, v) ? 0 : 1;
  return cycles;
}

/// An estimate of the log Bayes factor from all the matchings near `state`, rather than that one alone: the
/// evidence of a typical one, plus the Bethe entropy of the marginals. It matters on graphs full of leaves.
inline double log_evidence_nearby(alignment state, const run_monitor& monitor) {
  const auto minus_p_log_p = [](double p) { return p > 0 && p < 1 ? -p * std::log(p) : 0; };
  both<std::vector<double>> single{std::vector<double>(state.problem().size(0), 1),
                                   std::vector<double>(state.problem().size(1), 1)};
  double entropy = 0;
  for (const auto& [a, b, chance] : sample_chain(state, {.sweeps = 20}, state.problem().seed(), monitor)) {
    single[0][a] -= chance;
    single[1][b] -= chance;
    if (state.support(a).count > 0)
      entropy += minus_p_log_p(chance) - minus_p_log_p(1 - chance);  // The rest is counted.
  }
  for (const auto& side : single) {
    for (const double chance : side) entropy += minus_p_log_p(chance);
  }
  state.learn();
  return log_evidence(state) + entropy;
}

/// The p-value from the edges among the seeds, which no search has chosen: a Chernoff bound on the number
/// that are common, if the second graph joins vertices in proportion to their degrees.
inline double p_value_of_seeds(const match_problem& problem) {
  const matching& seeds = problem.first_guess().vertices.seeds;
  const compact_graph& second = problem.graph(1);
  double common = 0;
  double expected = 0;
  for (const auto [u, v] : problem.graph(0).edges()) {
    if (seeds[u] == unmatched || seeds[v] == unmatched) continue;
    common += second.has_edge(seeds[u], seeds[v]) ? 1 : 0;
    expected += std::min(1.0, share(second.degree(seeds[u]) * second.degree(seeds[v]), 2 * second.num_edges()));
  }
  return common <= expected ? 1 : std::exp(common - expected - common * std::log(common / expected));
}

/// Two p-values of the best matching. The larger is the one to report, so that the bound under the null holds.
struct significance {
  double bound = 1;           ///< Against independent graphs with the degrees of these two.
  double against_decoys = 0;  ///< Against graphs that also share clusters; 0 where that is out of the question.

  [[nodiscard]] double p_value() const { return std::max(bound, against_decoys); }

  /// The chance that the matching means anything: never so much, unless it is significant, that a pair could look
  /// safe. A true matching leaves its decoy well behind, so a narrow win counts for little.
  [[nodiscard]] double trust() const {
    const double by_bound = bound <= 0.05 ? 1 - 2 * bound : std::max(0.0, 0.5 - 2.5 * bound);
    return by_bound / (1 + std::pow(against_decoys / 0.015, 2));
  }
};

/// Tests the best matching of a search.
///
/// Clusters, blocks or a geometry that both graphs share also let a matching conserve edges. Unless the
/// evidence is far beyond what they could explain, the search is run again with its own pairs ruled out.
/// Shared structure serves that decoy as well as it served the winner, and a true correspondence does not.
/// \param tested how many of the search's successes have already failed against their decoys.
inline significance test_search(const cascade& search, std::size_t tested, const run_monitor& monitor) {
  const hypothesis& best = search.best();
  const match_problem& problem = best.state.problem();
  const auto common = static_cast<double>(best.state.common_edges());
  double evidence = best.evidence;
  if (best.promising() && evidence < common) {
    if (common_cycles(best.state) < 10) {
      evidence -= 0.3 * common;
    } else if (evidence < 10) {
      evidence = std::max(evidence, log_evidence_nearby(best.state, monitor));
    }
  }
  const double bound = std::exp(-std::max(evidence, 0.0));
  if (bound > 0.5 || search.successes().empty()) return {bound};
  const auto edges = static_cast<double>(problem.fewer_edges());
  const auto& keep = best.state.model().noise.rates().keep;
  const double allowance = std::min(1.25, 0.4 + 5 * (1 - std::max(keep[0], keep[1])));  // Structure alone misses edges.
  if (best.evidence > common * (allowance * problem.locality() + 1.5)) return {bound};
  // Sparse clusters can be packed into dense ones in many ways, some far better than others.
  const double packing =
      problem.clustered() ? 0.035 * edges * (1 - std::ranges::min(keep) / std::ranges::max(keep)) : 0;
  double against_decoys = 1;
  for (const cascade::success& found : std::span(search.successes()).subspan(tested)) {
    if (found.method == match_method::dense) return {bound};  // Its lock is itself a test against shared structure.
    const double missed = edges - static_cast<double>(found.edges);
    const double decoy_missed = edges - static_cast<double>(search.decoy_edges(found.stage));
    // Two searches of unrelated graphs differ by a few per cent, however large the graphs are.
    const double spread = std::sqrt((missed + decoy_missed) / 2 + 1 + std::pow(0.03 * missed, 2) + packing * packing);
    if (monitor.interrupted()) break;  // A decoy that was cut short would flatter the winner.
    against_decoys = std::erfc((decoy_missed - missed) / spread / std::numbers::sqrt2) / 2;
    if (against_decoys < 1e-3) break;
  }
  return {bound, against_decoys};
}

}  // namespace swanmatch::detail
