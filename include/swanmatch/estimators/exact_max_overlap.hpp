#pragma once
/// \file
/// The maximum overlap estimator of Ameen and Hajek, exactly.

#include <cstddef>
#include <cstdint>
#include <swanmatch/detail/graph/completion.hpp>
#include <swanmatch/estimators/detail/branch_and_bound.hpp>
#include <swanmatch/estimators/detail/overlap_problem.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/local_search.hpp>
#include <utility>

namespace swanmatch {

namespace detail::exact {

/// A first matching, from a few rounds of annealing. The search is far shorter when it is already the best.
inline incumbent annealed_overlap(const renumbered_pair& pair, bool directed, std::uint64_t seed,
                                  const run_monitor& monitor) {
  const std::size_t size = pair.second().num_vertices();
  matching map(pair.first().num_vertices(), size);
  for (std::uint64_t round = 0; round < size / 4; ++round) {
    const local_search_options options{
        .directed = directed, .annealing_sweeps = size * size * size / 2, .seed = mix(seed, round)};
    map = search_locally(pair.first(), pair.second(), map, options, monitor).map;
  }
  map = completed(std::move(map), seed);
  return {.value = static_cast<int>(common_edges(pair.first(), pair.second(), map, directed)), .map = map};
}

inline exact_result solve_max_overlap(const compact_graph& a, const compact_graph& b, const exact_options& options,
                                      const run_monitor& monitor) {
  const auto pair = small_pair("the exact maximum overlap", a, b, options.seed);
  const bool directed = counts_arcs(a, b, options.directed);
  const overlap_problem problem(pair, directed);
  exact_result result =
      branch_and_bound(problem, problem.root(), annealed_overlap(pair, directed, options.seed, monitor)).run(monitor);
  result.map = pair.original(result.map);
  return result;
}

}  // namespace detail::exact

/// The matching of all of the smaller graph's vertices that has the most common edges, or arcs (Ameen and Hajek,
/// section 2). Stopped early, it gives the best that it found, and a bound.
///
/// Complexity: exponential. The closer the graphs, the shorter the proof.
/// \throws std::invalid_argument if a graph has more than max_exact_vertices vertices.
template <graph A, graph B>
exact_result exact_max_overlap(const A& a, const B& b, const exact_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::exact::solve_max_overlap(first, second, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel, options.directed);
}

}  // namespace swanmatch
