#pragma once
/// \file
/// The engine of `match` for graphs of large degree: trim, sweep until a matching locks, then settle.

#include <algorithm>
#include <cstddef>
#include <swanmatch/detail/search/dense/lock.hpp>
#include <swanmatch/detail/search/dense/search.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>

namespace swanmatch::detail {

/// The peak memory of dense_message_passing() in bytes, for graphs of these sizes, besides a copy of each.
constexpr std::size_t dense_memory(std::size_t first_size, std::size_t second_size) {
  return std::max((dense_sweeps::matrices + 1) * lane_matrix::bytes(first_size, second_size),
                  lane_matrix::bytes(first_size, first_size) + lane_matrix::bytes(second_size, second_size));
}

/// Expectation–maximisation from a lock, on the whole graphs: the pairs give the rates, and the rates give
/// the chances of all pairs and of having no sound partner.
inline void settle_beliefs(const compact_graph& a, const compact_graph& b, const dense_settings& settings,
                           const run_monitor& monitor, dense_beliefs& beliefs) {
  constexpr double likely = 0.3;  // Below a half, so that one of two twins is taken.
  auto known = greedy_matching(a, b, beliefs.posteriors);
  for (int round = 0; round < 8 && !monitor.interrupted(); ++round) {
    lane_matrix chances = witness_odds(a, b, known);
    if (settings.add_prior) {
      parallel_for(chances.rows(), 64,
                   [&](std::size_t u) { settings.add_prior(static_cast<vertex>(u), chances.entries(u)); });
    }
    sinkhorn().scale(chances, {.slack = true, .iterations = 10});
    auto pairs = row_favourites(chances, 4, 1e-3F);
    auto sure = pairs;
    std::erase_if(sure, [](const scored_pair& pair) { return pair.score < likely; });
    auto next = greedy_matching(a, b, std::move(sure));
    if (round > 0 && next.surplus() < known.surplus()) break;
    const bool settled = next.surplus() < 1.02 * known.surplus();
    beliefs.posteriors = std::move(pairs);
    known = std::move(next);
    if (settled) break;
  }
  const auto smaller = static_cast<double>(std::min(a.num_vertices(), b.num_vertices()));
  beliefs.correlation = known.table().correlation();
  beliefs.corrupt_fraction = 1 - static_cast<double>(known.map().size()) / smaller;
}

/// Aligns two graphs of large degree, of any sizes, that may have corrupt vertices.
///
/// Complexity: O(n₁m₂ + n₂m₁ + n₁n₂) for each sweep, and dense_memory() bytes.
inline dense_beliefs dense_message_passing(const compact_graph& a, const compact_graph& b,
                                           const dense_settings& settings, const run_monitor& monitor) {
  if (a.num_edges() == 0 || b.num_edges() == 0) return {};
  if (const auto reason = monitor.interruption()) return {.stopped = *reason};
  dense_beliefs beliefs = dense_search(a, b, settings, monitor).run();
  if (beliefs.locked) settle_beliefs(a, b, settings, monitor, beliefs);
  beliefs.stopped = monitor.interruption().value_or(beliefs.locked ? stop_reason::converged : stop_reason::no_signal);
  return beliefs;
}

}  // namespace swanmatch::detail
