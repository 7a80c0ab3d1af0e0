#pragma once
/// \file
/// Black swans, and the seeds that they give.

#include <algorithm>
#include <cstddef>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/patterns/canonical.hpp>
#include <swanmatch/run_control.hpp>
#include <vector>

namespace swanmatch {

/// A rare pattern without symmetries, and a copy of it in each graph.
struct black_swan {
  canonical_form shape{};            ///< The pattern.
  std::vector<vertex_pair> pairs{};  ///< Where each vertex of the pattern lies in the two graphs.
  std::size_t first_copies = 0;      ///< How many copies of the pattern were found in the first graph.
  std::size_t second_copies = 0;     ///< The same in the second graph.
};

/// What black-swan recovery returns. With `no_signal` it found no swans, and everything is empty.
struct swan_result {
  matching map{};                   ///< After boosting.
  matching seeds{};                 ///< Before boosting.
  std::vector<black_swan> swans{};  ///< Each gave at least one seed.
  stop_reason stopped = stop_reason::converged;

  /// The positions in `swans` of those that hold the seed of a vertex of the first graph.
  [[nodiscard]] std::vector<std::size_t> swans_behind(vertex a) const {
    std::vector<std::size_t> behind;
    for (std::size_t k = 0; k < swans.size(); ++k) {
      if (std::ranges::count(swans[k].pairs, vertex_pair{a, seeds[a]}) > 0) behind.push_back(k);
    }
    return behind;
  }
};

namespace detail {

inline swan_result no_swans(const compact_graph& a, const compact_graph& b, stop_reason why) {
  const matching none(a.num_vertices(), b.num_vertices());
  return {.map = none, .seeds = none, .stopped = why};
}

}  // namespace detail
}  // namespace swanmatch
