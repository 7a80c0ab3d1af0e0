#pragma once
/// \file
/// Raising the common edges of a matching by moving and swapping pairs.

#include <swanmatch/detail/search/overlap/local_search.hpp>
#include <swanmatch/local_search_options.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>

namespace swanmatch {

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
  return detail::run_on_pair(a, b, options.control, kernel, options.directed);
}

}  // namespace swanmatch
