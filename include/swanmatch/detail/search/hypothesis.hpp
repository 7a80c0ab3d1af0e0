#pragma once
/// \file
/// A whole matching and its evidence: what the stages of the search compete with.

#include <limits>
#include <swanmatch/detail/search/evidence.hpp>
#include <swanmatch/detail/search/polish.hpp>
#include <vector>

namespace swanmatch::detail {

/// How well a stage's matching fits before any repair.
struct rough_fit {
  std::size_t edges = 0;  ///< Common ones, before the unsound pairs are let go.
  double log_ratio = 0;   ///< The evidence, without the price of having chosen the matching.
  bool tested = false;    ///< Whether the stage has itself ruled out that it aligned only a shared structure.
};

/// A matching at a local optimum, with the model fitted to it.
struct hypothesis {
  alignment state;
  double evidence = -std::numeric_limits<double>::infinity();
  rough_fit rough{};
  bool searched = false;               ///< Whether it came from a stage.
  std::vector<scored_pair> beliefs{};  ///< The chances of all pairs, if a belief propagation gave them.
  std::vector<matching> rivals{};      ///< Other local optima that are nearly as good.

  /// Whether the evidence is close enough to significance for repair to get it there.
  [[nodiscard]] bool promising() const {
    constexpr double most_repair = 0.5;                               // Nats for each common edge.
    const bool complete = state.model().edges.matrices() != nullptr;  // Every edge is then common.
    return evidence > (complete ? 0 : -most_repair * static_cast<double>(rough.edges)) && has_spread(state);
  }
};

/// Whether every edge of one graph is common, and nothing else is known that could prefer another matching.
inline bool conserves_all(const alignment& state) {
  const likelihood& model = state.model();
  return model.vertices.prior.table().empty() && model.vertices.features.empty() && model.edges.empty() &&
         state.common_edges() == state.problem().fewer_edges();
}

/// Fits the model to a matching as it is.
inline hypothesis scored(alignment state) {
  state.learn();
  const double evidence = log_evidence(state);
  const rough_fit fit{.edges = state.common_edges(), .log_ratio = evidence + log_choices(state)};
  return {.state = std::move(state), .evidence = evidence, .rough = fit};
}

/// Fills the matching in and polishes it. That takes as long as the graphs are large, so where it would be noticed it
/// is spent only on a matching that has a fair share of the vertices.
/// Returns the common edges before the unsound pairs were let go.
inline std::size_t polish(alignment& state, const run_monitor& monitor) {
  constexpr std::size_t quick_size = 20000;
  constexpr std::size_t fair_share = 10;  // One in so many.
  const match_problem& problem = state.problem();
  if (state.map().size() == 0 || (problem.size(0) > quick_size && fair_share * state.map().size() <= problem.size(0)))
    return state.common_edges();
  const std::uint64_t seed = mix(problem.seed(), state.map().size());
  extend_by_degree(state);
  learn_leniently(state);
  descend(state, seed, monitor);
  const std::size_t edges = state.common_edges();
  settle(state, seed, monitor);
  return edges;
}

inline hypothesis polished(alignment state, const run_monitor& monitor) {
  const std::size_t edges = polish(state, monitor);
  hypothesis result = scored(std::move(state));
  result.rough.edges = edges;
  return result;
}

}  // namespace swanmatch::detail
