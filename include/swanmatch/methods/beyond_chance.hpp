#pragma once
/// \file
/// Whether a matching that was grown from seeds has found anything.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <swanmatch/detail/base/counting.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/graph/metrics.hpp>

namespace swanmatch {

/// Whether `map` has more common edges than any matching would if `b` were an independent Erdős–Rényi graph:
/// Chernoff's bound for one matching, times the number of ways to choose its pairs beyond the `given` ones, is
/// below 1/1000. Unrelated graphs that share hubs or clustering can pass.
///
/// Complexity: O(n + m log d).
template <graph A, graph B>
bool beyond_chance(const A& a, const B& b, const matching& map, std::size_t given = 0) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  const std::size_t common = common_edges(first, second, map, false);
  const std::size_t edges = detail::edges_among_matched(first, map.partners());
  const double kept = detail::share(common, edges);
  const double density = detail::edge_density(second);
  if (kept <= density) return false;
  double divergence = kept * std::log(kept / density);
  if (common < edges) divergence += (1 - kept) * std::log((1 - kept) / (1 - density));
  const auto beyond = [&](std::size_t count) { return static_cast<double>(count - std::min(given, map.size())); };
  const double log_choices =
      detail::log_matchings(beyond(map.first_size()), beyond(map.second_size()), beyond(map.size()));
  return static_cast<double>(edges) * divergence > log_choices + std::log(1000.0);
}

}  // namespace swanmatch
