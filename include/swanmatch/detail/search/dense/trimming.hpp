#pragma once
/// \file
/// Sets aside the few vertices that keep a graph from looking random.
///
/// Message passing cancels the echo of each belief exactly as it would be in G(n, p). A clique, a biclique
/// or a pair of twins echoes more, and draws all belief to itself. Any such structure moves eigenvalues,
/// so it shows in the trace of Ã⁴, and the squares at each vertex say who is to blame.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/detail/search/dense/cycle_counts.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail {

/// A graph that is ready for message passing.
struct prepared_graph {
  renumbered_graph kept{};
  Eigen::MatrixXf features{};  ///< cycle_counts::features() of `kept`.
};

/// The vertices to drop next: those at least half as odd as the oddest. A vertex is spared once those
/// that made it odd have gone, which keeps one of each pair of twins.
inline std::vector<vertex> oddest_vertices(const compact_graph& g, const cycle_counts& cycles) {
  const auto size = static_cast<double>(g.num_vertices());
  const double degree = std::max(edge_density(g) * size, 1.0);
  // Six standard deviations, and more where a vertex has so few squares that their count is skewed.
  const auto limit = static_cast<float>(6 + 16 * std::sqrt(size / (degree * degree * degree)));
  const auto oddness = [&](vertex v) { return std::max(cycles.square_score(v), std::abs(cycles.degree_score(v))); };
  auto order = identity_permutation(g.num_vertices());
  sort_by_falling(order, oddness);
  std::vector<vertex> dropped;
  for (const vertex v : order) {
    const float bar = std::max(limit, oddness(order.front()) / 2);
    if (oddness(v) <= bar) break;
    float squares = cycles.square_score(v);
    for (const vertex gone : dropped) squares -= cycles.square_score(v, gone);
    if (squares > bar || std::abs(cycles.degree_score(v)) > bar) dropped.push_back(v);
  }
  return dropped;
}

/// The graph without its odd vertices. There is none if more than a third would have to go: then the
/// structure is the graph's own.
///
/// Complexity: O(nm) for each halving of the oddness, and once for a random graph.
inline std::optional<prepared_graph> trim_odd_vertices(const compact_graph& g, const run_monitor& monitor) {
  auto order = identity_permutation(g.num_vertices());
  for (int round = 0; round < 40 && !monitor.interrupted(); ++round) {
    renumbered_graph kept(g, number_in_order(order, g.num_vertices()));
    const cycle_counts cycles(centred_adjacency{kept.graph()});
    const auto dropped = oddest_vertices(kept.graph(), cycles);
    if (dropped.empty()) return prepared_graph{std::move(kept), cycles.features()};
    for (const vertex v : dropped) order[v] = unmatched;
    std::erase(order, unmatched);
    if (3 * order.size() < 2 * g.num_vertices()) break;
  }
  return std::nullopt;
}

}  // namespace swanmatch::detail
