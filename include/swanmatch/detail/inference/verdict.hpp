#pragma once
/// \file
/// Whether the best matching shows the graphs to be related.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <swanmatch/detail/base/disjoint_sets.hpp>
#include <swanmatch/detail/inference/search_run.hpp>

namespace swanmatch::detail {

/// The number of independent cycles among the common edges. Any two trees have large subtrees in common.
inline std::size_t common_cycles(const alignment& state) {
  disjoint_sets pieces(state.problem().size(0));
  std::size_t cycles = 0;
  for (const vertex_pair pair : state.map().pairs()) {
    for_each_witness(state.graph(0), state.graph(1), state.map(), pair.a, pair.b,
                     [&](vertex w) { cycles += w > pair.a || pieces.join(pair.a, w) ? 0 : 1; });
  }
  return cycles;
}

/// An estimate of the log Bayes factor from all the matchings near `state`, rather than that one alone: the
/// evidence of a typical one, plus the Bethe entropy of the marginals. It matters on graphs full of leaves.
inline double log_evidence_nearby(alignment state, const run_monitor& monitor) {
  constexpr int sweeps = 20;
  const auto minus_p_log_p = [](double p) { return p > 0 && p < 1 ? -p * std::log(p) : 0; };
  both<std::vector<double>> single{std::vector<double>(state.problem().size(0), 1),
                                   std::vector<double>(state.problem().size(1), 1)};
  double entropy = 0;
  for (const auto& [a, b, chance] : sample_chain(state, {.sweeps = sweeps}, state.problem().seed(), monitor)) {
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

/// A p-value that no further test could make more useful.
inline constexpr double decisive_p_value = 1e-3;

/// Two p-values of the best matching. The larger is the one to report, so that the bound under the null holds.
struct significance {
  double bound = 1;           ///< Against independent graphs with the degrees of these two.
  double against_decoys = 0;  ///< Against graphs that also share a structure; 0 where that is out of the question.
  double rival = 0;           ///< The chance that one other matching, such as a mirror image, is the true one.

  [[nodiscard]] double p_value() const { return std::max(bound, against_decoys); }

  /// The chance that the matching means anything: never so much, unless it is significant, that a pair could look
  /// safe. A true matching leaves its decoy well behind, so a narrow win counts for little.
  [[nodiscard]] double trust() const {
    constexpr double usual_level = 0.05;
    constexpr double worthless = 0.2;       // The bound at which trust, at most a half without significance, is gone.
    constexpr double half_trusted = 0.015;  // Against decoys.
    const double by_bound = bound <= usual_level ? 1 - 2 * bound : std::max(0.0, 1 - bound / worthless) / 2;
    return by_bound * (1 - rival) / (1 + std::pow(against_decoys / half_trusted, 2));
  }
};

/// What the evidence of a graph that is matched to itself overstates: the edges within the halves, or those between
/// them if they are more, are common more often than the model of independence knows.
inline double log_lift_of_halves(const alignment& state) {
  const compact_graph& g = state.graph(0);
  const vertex_evidence& known = state.model().vertices;
  const auto halves = std::ranges::find_if(known.labels, &label_evidence::must_agree);
  std::size_t within = 0;
  for (const auto [u, v] : g.edges()) within += halves->label(0, u) == halves->label(0, v) ? 1 : 0;
  return static_cast<double>(state.common_edges()) *
         std::log(2 * share(std::max(within, g.num_edges() - within), g.num_edges()));
}

/// The p-value against independent graphs with the degrees of these two.
inline double evidence_bound(const hypothesis& best, const run_monitor& monitor) {
  constexpr std::size_t least_cycles = 10;
  constexpr double tree_excess = 0.3;  // Nats for each edge, which trees give since their degrees are not independent.
  const auto common = static_cast<double>(best.state.common_edges());
  double evidence = best.evidence;
  if (best.promising() && evidence < common && best.state.model().edges.matrices() == nullptr) {
    if (common_cycles(best.state) < least_cycles) {
      evidence -= tree_excess * common;
    } else if (evidence < significant_evidence) {
      evidence = std::max(evidence, log_evidence_nearby(best.state, monitor));
    }
  }
  if (best.state.problem().mirrored() && common > 0) evidence = (evidence - log_lift_of_halves(best.state)) / 2;
  return std::exp(-std::max(evidence, 0.0));
}

/// Whether the evidence is far beyond what clusters, blocks or a geometry could explain.
inline bool beyond_structure(const hypothesis& best) {
  constexpr double margin = 1.5;             // Nats for each common edge.
  constexpr both<double> shares{0.4, 1.25};  // Of the locality. Structure alone misses edges,
  constexpr double per_missed = 5;           // so the share rises with those that are missed.

  if (const matrix_evidence* matrices = best.state.model().edges.matrices()) return matrices->leaves_one_optimum();
  const match_problem& problem = best.state.problem();
  const double missed = 1 - std::ranges::max(best.state.model().noise.rates().keep);
  const double by_structure = std::min(shares[1], shares[0] + per_missed * missed) * problem.locality();
  return best.evidence > static_cast<double>(best.state.common_edges()) * (by_structure + margin);
}

/// The chance that a normal variable of mean 0 exceeds `lead`.
inline double normal_tail(double lead, double variance) { return std::erfc(lead / std::sqrt(2 * variance)) / 2; }

/// The chance that, on unrelated graphs, a search misses so many fewer edges than its decoy.
inline double p_value_by_edges(const hypothesis& best, const rough_fit& found, const rough_fit& decoy) {
  constexpr double edge_scatter = 0.03;  // Two searches of unrelated graphs differ by a few per cent, however large.
  constexpr double packing_scatter = 0.035;  // Sparse clusters fit into dense ones in many ways, some far better.
  const match_problem& problem = best.state.problem();
  const auto edges = static_cast<double>(problem.fewer_edges());
  const auto [low, high] = std::ranges::minmax(best.state.model().noise.rates().keep);
  const double packing = problem.clustered() ? packing_scatter * edges * (1 - low / high) : 0;
  const double missed = edges - static_cast<double>(found.edges);
  const double decoy_missed = edges - static_cast<double>(decoy.edges);
  return normal_tail(decoy_missed - missed,
                     (missed + decoy_missed) / 2 + 1 + std::pow(edge_scatter * missed, 2) + packing * packing);
}

/// The best decoy of the stages that did best. The winner is the best of many runs, and so must its decoy be.
inline hypothesis best_decoy(const search_run& search, const std::vector<matching>& banned) {
  constexpr std::size_t most_runs = 4;
  auto found = search.successes();
  sort_by_falling(found, [](const search_run::success& each) { return each.fit.log_ratio; });
  hypothesis best = search.decoy(found.front(), banned);
  for (const auto& each :
       found | std::views::take(search.best().state.model().edges.matrices() == nullptr ? 1 : most_runs) |
           std::views::drop(1)) {
    hypothesis other = search.decoy(each, banned);
    if (other.rough.log_ratio > best.rough.log_ratio) best = std::move(other);
  }
  return best;
}

/// Where the edges carry enough to tell, a decoy that keeps up may be a mirror image; it is then ruled out as well.
inline void test_by_likelihood(const search_run& search, significance& result, const run_monitor& monitor) {
  constexpr double advantage = 0.12;  // On unrelated graphs the winner leads by this share of its fit,
  constexpr double scatter = 0.08;    // give or take this.
  const matching& map = search.best().state.map();
  const match_problem& problem = search.best().state.problem();
  // On matrices, the share of the variance that is explained. The log ratio itself swings widely as that nears 1.
  const auto fit = [&](double log_ratio) {
    const matrix_evidence* matrices = search.best().state.model().edges.matrices();
    const double entries =
        matrices == nullptr ? 0 : static_cast<double>(problem.fewer_edges() * matrices->links().size());
    return matrices == nullptr ? log_ratio : -entries / 2 * std::expm1(-2 * log_ratio / entries);
  };
  const double own =
      fit(std::ranges::max(search.successes(), {}, [](const auto& each) { return each.fit.log_ratio; }).fit.log_ratio);
  const auto p_value = [&](const hypothesis& decoy, double expected_lead) {
    return normal_tail((1 - expected_lead) * own - fit(decoy.rough.log_ratio),
                       4 * std::abs(own) + 1 + std::pow(scatter * own, 2));
  };
  const hypothesis first = best_decoy(search, {map});
  if (monitor.interrupted()) return;  // A decoy that was cut short would flatter the winner.
  result.against_decoys = p_value(first, advantage);
  if (result.against_decoys < decisive_p_value) return;
  const double against_both = 2 * p_value(best_decoy(search, {map, first.state.map()}), advantage);
  if (against_both >= result.against_decoys || monitor.interrupted()) return;
  result.against_decoys = against_both;
  result.rival = p_value(first, 0);
}

/// Tests the best matching of a search.
///
/// Clusters, blocks or a geometry that both graphs share also let a matching conserve edges. Unless the
/// evidence is far beyond what they could explain, the search is run again with its own pairs ruled out.
/// Shared structure serves that decoy as well as it served the winner, and a true correspondence does not.
/// \param tested how many of the search's successes have already failed against their decoys.
inline significance test_search(const search_run& search, std::size_t tested, const run_monitor& monitor) {
  const hypothesis& best = search.best();
  significance result{.bound = evidence_bound(best, monitor)};
  const auto untested = std::span(search.successes()).subspan(tested);
  if (result.bound > 0.5 || untested.empty() || beyond_structure(best) ||
      std::ranges::any_of(untested, [](const auto& each) { return each.fit.tested; }))
    return result;
  result.against_decoys = 1;
  if (best.state.model().edges.matrices() != nullptr || marks_tell(best.state)) {
    test_by_likelihood(search, result, monitor);
    return result;
  }
  for (const search_run::success& found : untested) {
    const hypothesis decoy = search.decoy(found, {best.state.map()});
    if (monitor.interrupted()) break;
    result.against_decoys = p_value_by_edges(best, found.fit, decoy.rough);
    if (result.against_decoys < decisive_p_value) break;
  }
  return result;
}

}  // namespace swanmatch::detail
