#pragma once
/// \file
/// The k-core estimator of Ameen and Hajek, at scale.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/graph/completion.hpp>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/detail/graph/free_vertices.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/methods/detail/run_on_pair.hpp>
#include <swanmatch/methods/local_search.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// The paper's k = ⌈√log n⌉. Chance edges pass it unless the graphs are very sparse.
inline std::size_t paper_core_order(std::size_t vertices) {
  const double log_size = std::log(static_cast<double>(std::max<std::size_t>(vertices, 2)));
  return static_cast<std::size_t>(std::ceil(std::sqrt(log_size)));
}

/// The least k that, in independent random graphs of these sizes and densities, fewer than one of all n n′ pairs is
/// expected to reach. The common edges of a wrong pair are binomial, with chance p p′ at each other pair.
template <graph A, graph B>
std::size_t chance_core_order(const A& a, const B& b) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  const double chance = detail::edge_density(first) * detail::edge_density(second);
  if (chance == 0) return 1;
  const std::size_t others = std::min(first.num_vertices(), second.num_vertices()) - 1;
  if (chance == 1) return others;
  const double log_pairs = std::log(static_cast<double>(first.num_vertices() * second.num_vertices()));
  const double log_odds = std::log(chance / (1 - chance));
  double log_mass = static_cast<double>(others) * std::log(chance);
  double expected = 0;
  for (std::size_t k = others; k > 0; --k) {
    expected += std::exp(log_pairs + log_mass);
    if (expected >= 1) return std::min(k + 1, others);
    log_mass += std::log(static_cast<double>(k) / static_cast<double>(others - k + 1)) - log_odds;
  }
  return 1;
}

/// The pairs of `map` in the k-core of its intersection graph: the largest k-core matching within it.
///
/// Complexity: O(n + m log d).
template <graph A, graph B>
matching peel_to_core(const A& a, const B& b, matching map, std::size_t k) {
  const compact_graph common = intersection_graph(a, b, map);
  std::vector<std::size_t> degree(common.num_vertices());
  std::vector<vertex> to_peel;
  for (vertex u = 0; u < degree.size(); ++u) {
    degree[u] = common.degree(u);
    if (degree[u] < k) to_peel.push_back(u);
  }
  while (!to_peel.empty()) {
    const vertex u = to_peel.back();
    to_peel.pop_back();
    map.remove(u);
    for (const vertex w : common.neighbors(u)) {
      if (degree[w]-- == k) to_peel.push_back(w);
    }
  }
  return map;
}

/// The options of estimate_k_core.
struct k_core_options {
  std::optional<std::size_t> k{};  ///< By default chance_core_order(). The paper's is paper_core_order().
  std::uint64_t seed = 0;          ///< Breaks ties. One seed gives one result at any thread count.
  run_control control{};
};

/// A k-core matching, and the vertices that it leaves out, which are those detected as corrupt.
struct k_core_result {
  matching map{};
  std::size_t k = 0;
  std::vector<vertex> first_unmatched{};         ///< In rising order.
  std::vector<vertex> second_unmatched{};        ///< The same in the second graph.
  stop_reason stopped = stop_reason::converged;  ///< `no_signal` if the core is empty.
};

namespace detail {

/// The first round may move any pair of the start. Later ones hold the core, and match only the rest afresh. The
/// rest is peeled as a whole, so vertices that reach k only with each other's help get in.
inline k_core_result grow_core(const compact_graph& a, const compact_graph& b, const matching& start,
                               const k_core_options& options, const run_monitor& monitor) {
  constexpr std::uint64_t max_rounds = 20;
  k_core_result result{.k = options.k ? *options.k : chance_core_order(a, b), .stopped = stop_reason::iteration_limit};
  result.map = peel_to_core(a, b, start, result.k);
  for (std::uint64_t round = 0; round < max_rounds && !monitor.interrupted(); ++round) {
    local_search_options search{.directed = false, .seed = mix(options.seed, round)};
    if (round > 0) search.fixed = result.map.pairs();
    matching grown = search_locally(a, b, round == 0 ? start : result.map, search, monitor).map;
    if (result.k == 0) grown = completed(std::move(grown), options.seed);
    grown = peel_to_core(a, b, std::move(grown), result.k);
    const bool settled = round > 0 && grown.size() == result.map.size();
    if (grown.size() >= result.map.size()) result.map = std::move(grown);
    if (!settled) continue;
    result.stopped = result.map.size() == 0 ? stop_reason::no_signal : stop_reason::converged;
    break;
  }
  result.stopped = monitor.interruption().value_or(result.stopped);
  result.first_unmatched = free_vertices(result.map.partners());
  result.second_unmatched = free_vertices(result.map.preimages());
  return result;
}

}  // namespace detail

/// A k-core matching at least as large as the one within `start`: it peels the intersection graph, matches the
/// freed vertices again, and repeats while the core grows. Even when it is stopped early, every pair has k common
/// edges. It need not be the largest: see exact_k_core. estimators/from_match.hpp has an overload that needs no start.
///
/// Complexity: a few greedy ascents of improve_overlap.
/// \throws std::invalid_argument if the start does not fit the graphs.
template <graph A, graph B>
k_core_result estimate_k_core(const A& a, const B& b, const matching& start, const k_core_options& options = {}) {
  const auto kernel = [&](const compact_graph& first, const compact_graph& second, const detail::run_monitor& monitor) {
    return detail::grow_core(first, second, start, options, monitor);
  };
  return detail::run_on_pair(a, b, options.control, kernel);
}

}  // namespace swanmatch
