#pragma once
/// \file
/// An exact p-value for any statistic that is an inner product, by simulation of the null.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <swanmatch/methods/detail/distinguisher/null_model.hpp>
#include <swanmatch/methods/distinguisher_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// A vector for a graph of side 0 or 1. The statistic of a pair is the inner product of its two vectors.
using feature_map = std::function<std::vector<double>(const compact_graph&, std::size_t side)>;

/// Ranks the pair's statistic among those of all (r + 1)² pairs from two pools, each of one observed and r simulated
/// graphs. Under the null the graphs of a pool are exchangeable, so every pair is as likely as any other to take a
/// given rank: the p-value is exact, although the pairs are dependent, at the price of only 2r more graphs.
inline distinguisher_result rank_among_simulations(std::span<const null_side, 2> sides, const feature_map& features,
                                                   const distinguisher_options& options, const run_monitor& monitor) {
  const std::size_t wanted = options.simulations.value_or(default_simulations(options.level));
  distinguisher_result result{.null_fits = sides[0].fits(monitor) && sides[1].fits(monitor)};
  std::vector<std::array<std::vector<double>, 2>> pools;
  while (pools.size() <= wanted) {
    monitor.report("subgraph counts", static_cast<double>(pools.size()) / static_cast<double>(wanted + 1));
    auto& row = pools.emplace_back();
    for (std::size_t side = 0; side < 2 && !monitor.interrupted(); ++side) {
      const std::uint64_t seed = mix(mix(options.seed, side), pools.size());
      row[side] =
          pools.size() == 1 ? features(sides[side].observed(), side) : features(sides[side].simulate(seed), side);
    }
    if (const auto reason = monitor.interruption()) {
      result.stopped = *reason;
      pools.pop_back();
      break;
    }
  }
  if (pools.empty()) return result;
  std::vector<double> all(pools.size() * pools.size());
  parallel_for(all.size(), 256, [&](std::size_t k) {
    const auto& first = pools[k / pools.size()][0];
    all[k] = std::inner_product(first.begin(), first.end(), pools[k % pools.size()][1].begin(), 0.0);
  });
  result.statistic = all.front();
  result.patterns = pools.front()[0].size();
  result.simulations = pools.size() - 1;
  // Isomorphic graphs tie, up to rounding; a tie counts against the alarm.
  const double rounding = 1e-5 * std::abs(result.statistic);
  const auto pairs = static_cast<double>(all.size());
  const auto rank = std::ranges::count_if(all, [&](double x) { return x + rounding >= result.statistic; });
  result.p_value = static_cast<double>(rank) / pairs;
  std::ranges::sort(all, std::ranges::greater());
  result.threshold = all[static_cast<std::size_t>(options.level * pairs)] + rounding;
  result.related = result.null_fits && result.statistic > result.threshold;
  return result;
}

}  // namespace swanmatch::detail
