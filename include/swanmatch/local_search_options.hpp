#pragma once
/// \file
/// What the local search takes and gives.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch {

/// What a local search raises. See conservation_scores.
enum class overlap_objective : std::uint8_t {
  ec,  ///< The common edges.
  s3,  ///< The symmetric substructure score, which also shuns edges of the second graph that are not common.
};

/// The options of improve_overlap.
struct local_search_options {
  overlap_objective objective = overlap_objective::ec;
  /// Whether to count arcs, as in common_edges(): by default, if both graphs are directed compact graphs.
  std::optional<bool> directed{};
  std::vector<vertex_pair> fixed{};  ///< Pairs that hold. They replace those of the start that are in their way.
  /// If given, only pairs that it accepts are made; those of the start may stay. Several threads call it at once.
  std::function<bool(vertex, vertex)> allowed{};
  std::vector<scored_pair> bonuses{};  ///< A pair counts as this many more common edges. Repeats add up.
  std::size_t max_passes = 100;        ///< Of each greedy ascent.
  /// Moves that annealing proposes, for each vertex of the larger graph. Cooling follows the moves or the time
  /// limit, whichever runs out first, so a huge number anneals for the whole time limit. A few thousand is thorough.
  std::uint64_t annealing_sweeps = 0;
  std::uint64_t seed = 0;  ///< Without a time limit, one seed gives one result at any thread count.
  run_control control{};
};

/// What improve_overlap returns.
struct local_search_result {
  matching map{};
  std::size_t common_edges = 0;  ///< Arcs, if those were counted.
  stop_reason stopped = stop_reason::converged;
};

}  // namespace swanmatch
