#pragma once
/// \file
/// The whole local search on the common edges: ascent, annealing, ascent.

#include <optional>
#include <swanmatch/detail/search/overlap/annealer.hpp>
#include <swanmatch/detail/search/overlap/greedy_ascent.hpp>
#include <swanmatch/local_search_options.hpp>

namespace swanmatch::detail {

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

}  // namespace swanmatch::detail
