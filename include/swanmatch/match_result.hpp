#pragma once
/// \file
/// What `match` returns.

#include <cstddef>
#include <cstdint>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/match_options.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch {

/// The noise, as learned from the two graphs.
struct fitted_rates {
  double first_retention = 0;   ///< The share of the first graph's edges, among sound pairs, that the second has.
  double second_retention = 0;  ///< The same from the second graph to the first.
  double corrupt_fraction = 0;  ///< The share of the smaller graph's vertices that have no sound partner.
};

/// Whether two graphs are views of one network.
struct correlation_verdict {
  double p_value = 1;    ///< Under the null that the graphs are independent.
  bool related = false;  ///< Whether the p-value is at most the level.
};

/// A matching, and how far to trust it. Vectors are indexed by vertex.
struct match_result {
  matching map{};
  std::vector<double> confidence{};        ///< The chance that a first-graph vertex's pair is right; 0 without one.
  std::vector<double> first_suspicion{};   ///< The chance that a first-graph vertex has no sound partner.
  std::vector<double> second_suspicion{};  ///< The same in the second graph.
  std::vector<scored_pair> candidates{};   ///< By first vertex, then by falling probability, which is the score.
  std::size_t common_edges = 0;            ///< Arcs, if directions were used.
  arc_properties used{};                   ///< What was read of the edges.
  /// Which layer of the second graph, `b`, each layer of the first, `a`, corresponds to, by rising `a`. The score is
  /// the share of its arcs on common edges that have a copy there. Layers without common edges are left out.
  std::vector<scored_pair> layers{};
  fitted_rates rates{};
  correlation_verdict verdict{};
  std::vector<match_method> methods{};  ///< Those that ran, in order.
  stop_reason stopped = stop_reason::converged;
};

namespace detail {
/// How much of a match_result to work out.
enum class match_extent : std::uint8_t { verdict, all };
}  // namespace detail

}  // namespace swanmatch
