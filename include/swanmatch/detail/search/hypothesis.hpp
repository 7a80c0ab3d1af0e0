#pragma once
/// \file
/// A whole matching and its evidence: what the stages of the search compete with.

#include <limits>
#include <optional>
#include <swanmatch/detail/search/evidence.hpp>
#include <swanmatch/detail/search/polish.hpp>
#include <vector>

namespace swanmatch::detail {

/// A matching at a local optimum, with the noise fitted to it.
struct hypothesis {
  alignment state;
  double evidence = -std::numeric_limits<double>::infinity();
  std::optional<std::size_t> stage{};  ///< Where it came from.
  std::size_t rough_edges = 0;         ///< Its common edges before any repair.
  std::vector<scored_pair> beliefs{};  ///< The chances of all pairs, if a belief propagation gave them.
  std::vector<matching> rivals{};      ///< Other local optima that are nearly as good.

  /// Whether the evidence is close enough to significance for repair to get it there.
  [[nodiscard]] bool promising() const {
    return evidence > -0.5 * static_cast<double>(rough_edges) && has_spread(state);
  }
};

/// Whether every edge of one graph is common, and nothing else is known that could prefer another matching.
inline bool conserves_all(const alignment& state) {
  return state.model().vertices.prior.table().empty() && state.model().edges.empty() &&
         state.common_edges() == state.problem().fewer_edges();
}

/// Fills the matching in and polishes it, unless it is a few pairs in a large graph.
inline hypothesis polished(alignment state, const run_monitor& monitor) {
  constexpr std::size_t small_size = 20000;
  const match_problem& problem = state.problem();
  const std::uint64_t seed = mix(problem.seed(), state.map().size());
  std::size_t edges = state.common_edges();
  if ((problem.size(0) <= small_size && state.map().size() > 0) || 10 * state.map().size() > problem.size(0)) {
    flood(state);
    learn_leniently(state);
    descend(state, seed, monitor);
    edges = state.common_edges();
    settle(state, seed, monitor);
  }
  state.learn();
  const double evidence = log_evidence(state);
  return {.state = std::move(state), .evidence = evidence, .rough_edges = edges};
}

}  // namespace swanmatch::detail
