#pragma once
/// \file
/// What the exact estimators take and give.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch {

/// The most vertices that a graph may have for an exact estimator.
inline constexpr std::size_t max_exact_vertices = 64;

/// The options of the exact estimators.
struct exact_options {
  /// Whether exact_max_overlap counts arcs, as in common_edges(). A k-core is always one of edges.
  std::optional<bool> directed{};
  std::uint64_t seed = 0;  ///< Breaks ties. Without a time limit, one seed gives one result at any thread count.
  run_control control{};
};

/// The best matching that a search found, and how good any other can be.
struct exact_result {
  matching map{};
  std::size_t value = 0;  ///< Its common edges, or its pairs.
  std::size_t bound = 0;  ///< No matching has a greater value.
  bool optimal = false;   ///< Whether the value is the bound.
  std::size_t nodes = 0;  ///< Of the search tree.
  stop_reason stopped = stop_reason::converged;
};

}  // namespace swanmatch
