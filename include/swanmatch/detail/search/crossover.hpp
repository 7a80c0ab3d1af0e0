#pragma once
/// \file
/// The best of two matchings, region by region.

#include <algorithm>
#include <cstdint>
#include <span>
#include <swanmatch/detail/search/alignment.hpp>
#include <vector>

namespace swanmatch::detail {

/// Gives some vertices the partners that `map` has for them, which must be free or held by one of those vertices.
/// Returns what that adds to the log posterior.
inline double take_over(alignment& state, std::span<const vertex> region, const matching& map) {
  double gain = 0;
  for (const vertex a : region) {
    gain -= state.log_odds(a);
    state.remove(a);
  }
  for (const vertex a : region) {
    if (map[a] != unmatched) state.add(a, map[a]);
    gain += state.log_odds(a);
  }
  return gain;
}

/// The vertices on which two matchings differ fall into regions that share neither an edge nor a partner, so each
/// can be decided alone (the partition crossover of Whitley, Hains and Howe 2009). Takes over those where `other`
/// is better. A search that mends one place and spoils another thus still helps. Complexity: O(m log d).
inline void cross_over(alignment& state, const matching& other) {
  const matching own = state.map();
  std::vector<std::uint8_t> seen(own.first_size());
  std::vector<vertex> region;
  const auto reach = [&](vertex a) {
    if (a != unmatched && own[a] != other[a] && std::exchange(seen[a], 1) == 0) region.push_back(a);
  };
  for (vertex start = 0; start < own.first_size(); ++start) {
    region.clear();
    reach(start);
    for (std::size_t next = 0; next < region.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      const vertex a = region[next];
      for (const vertex w : state.graph(0).neighbors(a)) reach(w);
      if (own[a] != unmatched) reach(other.preimage(own[a]));
      if (other[a] != unmatched) reach(own.preimage(other[a]));
    }
    if (take_over(state, region, other) < -0.05) take_over(state, region, own);
  }
}

}  // namespace swanmatch::detail
