#pragma once
/// \file
/// The maximum overlap estimator of Ameen and Hajek, at scale.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/graph/completion.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/local_search.hpp>

namespace swanmatch {

/// The options of estimate_max_overlap.
struct max_overlap_options {
  std::optional<bool> directed{};  ///< Whether to count arcs, as in common_edges().
  /// As in local_search_options. By default 5,000, or fewer, so that annealing visits at most 2 · 10⁸ edges.
  std::optional<std::uint64_t> annealing_sweeps{};
  std::uint64_t seed = 0;
  run_control control{};
};

namespace detail {

inline local_search_result raise_overlap(const compact_graph& a, const compact_graph& b, const matching& start,
                                         const max_overlap_options& options, const run_monitor& monitor) {
  const std::size_t sweep = 1 + a.num_edges() + b.num_edges() + a.num_vertices() + b.num_vertices();
  const std::uint64_t affordable = std::min<std::uint64_t>(5000, 200'000'000 / sweep);
  const local_search_options search{
      .directed = options.directed,
      .annealing_sweeps = options.annealing_sweeps.value_or(affordable < 100 ? 0 : affordable),
      .seed = options.seed,
      .control = options.control};
  local_search_result result = search_locally(a, b, start, search, monitor);
  result.map = completed(std::move(result.map), options.seed);
  result.common_edges = common_edges(a, b, result.map, options.directed);
  return result;
}

}  // namespace detail

/// A matching of all of the smaller graph's vertices, with at least the common edges of `start`, by local search.
/// It need not be the best: see exact_max_overlap. estimators/from_match.hpp has an overload that needs no start.
///
/// Complexity: that of improve_overlap.
/// \throws std::invalid_argument if the start does not fit the graphs.
template <graph A, graph B>
local_search_result estimate_max_overlap(const A& a, const B& b, const matching& start,
                                         const max_overlap_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::raise_overlap(first, second, start, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel, options.directed);
}

}  // namespace swanmatch
