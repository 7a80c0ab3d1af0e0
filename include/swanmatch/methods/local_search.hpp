#pragma once
/// \file
/// Raising the common edges of a matching by moving and swapping pairs.

#include <optional>
#include <swanmatch/detail/graph/run_on_pair.hpp>
#include <swanmatch/methods/local_search/annealer.hpp>
#include <swanmatch/methods/local_search/greedy_ascent.hpp>
#include <swanmatch/methods/local_search/options.hpp>

namespace swanmatch {

namespace detail {

/// improve_overlap, on the caller's threads and clock.
inline local_search_result search_locally(const compact_graph& a, const compact_graph& b, const matching& start,
                                          const local_search_options& options, const run_monitor& monitor) {
  overlap_state state(a, b, start, options);
  greedy_ascent ascent(state, options.seed);
  stop_reason stopped = ascent.run(options.max_passes, monitor);
  if (options.annealing_sweeps > 0 && a.num_vertices() > 0 && b.num_vertices() > 0 && !monitor.interrupted()) {
    std::optional<double> until = options.control.time_limit;
    if (until) *until *= 0.98;  // The rest is for the last ascent.
    state.index_edges();
    annealer(state, options.seed).run(options.annealing_sweeps, until, monitor);
    const bool timed = until && monitor.elapsed() >= *until;
    stopped = ascent.run(options.max_passes, monitor);
    if (timed && stopped != stop_reason::cancelled) stopped = stop_reason::time_limit;
  }
  return {.map = state.map(), .common_edges = state.common_edges(), .stopped = stopped};
}

}  // namespace detail

/// A matching at least as good as `start`, with at least as many pairs: greedy ascent by moves and swaps, then, if
/// asked, simulated annealing and a last ascent. The start may be partial or empty. The ascent adds a pair only if it
/// gains something; annealing also adds those that gain nothing.
///
/// Complexity: O(m d) a pass and O(m) a sweep for mean degree d, whatever the hubs; O(n) memory a thread, and for
/// annealing at most 128 MB.
/// \throws std::invalid_argument if the start, a fixed pair or a bonus does not fit the graphs.
template <graph A, graph B>
local_search_result improve_overlap(const A& a, const B& b, const matching& start,
                                    const local_search_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::search_locally(first, second, start, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
