#pragma once
/// \file
/// The maximum overlap estimator of Ameen and Hajek, exactly.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <swanmatch/estimators/exact/search.hpp>
#include <swanmatch/methods/complete.hpp>
#include <swanmatch/methods/local_search.hpp>
#include <vector>

namespace swanmatch {

namespace detail::exact {

/// The Hungarian method on a few small integers. It differs from the library's other solvers in what a bound
/// needs: exact duals, a start from those of the parent node, and giving up once the dual falls below a target.
class assignment_bound {
 public:
  /// Only the entries in `domains` are read. The rows and the columns are equally many.
  by_vertex<by_vertex<std::int16_t>> weights;  // NOLINT(*-member-init): clearing it would cost as much as a node.

  /// The weight of the best assignment, if it is at least `target`.
  std::optional<int> solve(const by_vertex<vertex_set>& domains, vertex_set rows, vertex_set columns,
                           const by_vertex<int>& prices, int target) {
    prices_ = prices;
    int total = 0;
    for (const vertex v : members{columns}) total += prices_[v];
    vertex_set waiting = 0;
    for (const vertex u : members{rows}) {
      if (domains[u] == 0) return std::nullopt;
      int best = std::numeric_limits<int>::min();
      for (const vertex v : members{domains[u]}) best = std::max(best, weights[u][v] - prices_[v]);
      total += profits_[u] = best;
    }
    if (total < target) return std::nullopt;
    vertex_set vacant = columns;
    for (const vertex u : members{rows}) {
      if (!take_tight(u, domains[u], vacant)) waiting |= only(u);
    }
    for (const vertex u : members{waiting}) {
      total -= augment(u, domains, vacant, total - target);
      if (total < target) return std::nullopt;
    }
    return total;
  }

  /// How much any assignment that has this pair loses, at least.
  [[nodiscard]] int loss(vertex u, vertex v) const { return profits_[u] + prices_[v] - weights[u][v]; }
  [[nodiscard]] const by_vertex<int>& prices() const { return prices_; }
  [[nodiscard]] vertex column(vertex u) const { return column_[u]; }

 private:
  bool take_tight(vertex u, vertex_set domain, vertex_set& vacant) {
    for (const vertex v : members{domain & vacant}) {
      if (loss(u, v) != 0) continue;
      column_[u] = v;
      row_[v] = u;
      vacant ^= only(v);
      return true;
    }
    return false;
  }

  /// Gives `source` a column by a shortest path, and returns its length; or more than `limit`, if it is that long.
  int augment(vertex source, const by_vertex<vertex_set>& domains, vertex_set& vacant, int limit) {
    vertex_set seen = 0;
    vertex_set settled = 0;
    vertex v = 0;
    int length = 0;
    for (vertex u = source;; u = row_[v]) {
      for (const vertex x : members{domains[u] & ~settled}) {
        const int through = length + loss(u, x);
        if (through > limit || (has(seen, x) && through >= distance_[x])) continue;
        seen |= only(x);
        distance_[x] = through;
        reached_from_[x] = u;
      }
      if (seen == settled) return limit + 1;
      int nearest = std::numeric_limits<int>::max();  // Distance, then whether it is taken, then the column.
      for (const vertex x : members{seen & ~settled}) {
        nearest = std::min(nearest, (128 * distance_[x]) + (has(vacant, x) ? 0 : 64) + static_cast<int>(x));
      }
      v = static_cast<vertex>(nearest % 64);
      length = distance_[v];
      if (has(vacant, v)) break;
      settled |= only(v);
    }
    profits_[source] -= length;
    for (const vertex x : members{settled}) {
      prices_[x] += length - distance_[x];
      profits_[row_[x]] -= length - distance_[x];
    }
    vacant ^= only(v);
    for (vertex u = unmatched; u != source; std::swap(v, column_[u])) row_[v] = u = reached_from_[v];
    return length;
  }

  by_vertex<int> prices_{};
  by_vertex<int> profits_{};
  by_vertex<int> distance_{};
  by_vertex<vertex> column_{};
  by_vertex<vertex> row_{};
  by_vertex<vertex> reached_from_{};
};

/// A free pair is worth its common edges to the placed vertices, and half of those that it may yet have to free
/// ones. The best assignment bounds the node (Gilmore 1962, Lawler 1963), and its duals strike out pairs, which in
/// turn lowers the worth of others. The first graph is padded with isolated vertices.
class overlap_problem {
 public:
  struct node {
    by_vertex<vertex_set> domains{};
    by_vertex<int> prices{};
    vertex_set rows = 0;     ///< The free vertices of the first graph.
    vertex_set columns = 0;  ///< Those of the second.
    int common = 0;          ///< Among the placed vertices.
    int bound = 0;
  };

  explicit overlap_problem(const small_pair& pair)
      : pair_(&pair), a_(adjacency_sets(pair.first())), b_(adjacency_sets(pair.second())) {}

  [[nodiscard]] node root() const {
    const vertex_set all = all_below(pair_->second().num_vertices());
    const std::size_t edges = std::min(pair_->first().num_edges(), pair_->second().num_edges());
    node start{.rows = all, .columns = all, .bound = static_cast<int>(edges)};
    start.domains.fill(all);
    return start;
  }

  void expand(node& at, incumbent& best, std::vector<node>& stack) const {
    const support_bound support(a_, b_, at.domains, at.rows);
    by_vertex<vertex_set> images{};
    assignment_bound relaxed;
    for (const vertex u : members{at.rows}) {
      images[u] = union_of(at.domains, a_[u] & ~at.rows);
      for (const vertex v : members{at.domains[u]}) {
        relaxed.weights[u][v] = static_cast<std::int16_t>((2 * std::popcount(images[u] & b_[v])) + support(u, v));
      }
    }
    const int target = 2 * (best.value + 1 - at.common);
    const auto total = relaxed.solve(at.domains, at.rows, at.columns, at.prices, target);
    if (!total) return;
    for (const vertex u : members{at.rows}) {
      for (const vertex v : members{at.domains[u]}) {
        at.domains[u] ^= *total - relaxed.loss(u, v) < target ? only(v) : 0;
      }
    }
    const vertex u = branching_vertex(at);
    if (u == unmatched) {  // No free edge is left, so the relaxation is exact.
      best = {.value = at.common + (*total / 2), .map = finished(at, relaxed)};
      return;
    }
    at.prices = relaxed.prices();
    const auto first_child = static_cast<std::ptrdiff_t>(stack.size());
    for (const vertex v : members{at.domains[u]}) {
      node& child = stack.emplace_back(at);
      for (vertex_set& domain : child.domains) domain &= ~only(v);
      child.domains[u] = only(v);
      child.rows ^= only(u);
      child.columns ^= only(v);
      child.common += std::popcount(images[u] & b_[v]);
      child.bound = std::min(at.bound, at.common + ((*total - relaxed.loss(u, v)) / 2));
    }
    std::iter_swap(std::ranges::max_element(stack.begin() + first_child, stack.end(), {}, &node::bound),
                   stack.end() - 1);
  }

 private:
  /// Few partners left, and many free neighbours to constrain.
  [[nodiscard]] vertex branching_vertex(const node& at) const {
    vertex chosen = unmatched;
    float least = std::numeric_limits<float>::infinity();
    for (const vertex u : members{at.rows}) {
      const auto free = static_cast<float>(std::popcount(a_[u] & at.rows));
      if (free == 0) continue;
      const float cost = static_cast<float>(std::popcount(at.domains[u])) / free;
      if (cost < least) chosen = u;
      least = std::min(least, cost);
    }
    return chosen;
  }

  [[nodiscard]] matching finished(const node& at, const assignment_bound& relaxed) const {
    matching map(pair_->first().num_vertices(), pair_->second().num_vertices());
    for (vertex u = 0; u < map.first_size(); ++u)
      map.add(u, has(at.rows, u) ? relaxed.column(u) : lowest(at.domains[u]));
    return map;
  }

  const small_pair* pair_;
  by_vertex<vertex_set> a_;
  by_vertex<vertex_set> b_;
};

/// A first matching, from a few rounds of annealing. The search is far shorter when it is already the best.
inline incumbent annealed_overlap(const small_pair& pair, std::uint64_t seed, const run_monitor& monitor) {
  const std::size_t size = pair.second().num_vertices();
  matching map(pair.first().num_vertices(), size);
  for (std::uint64_t round = 0; round < size / 4; ++round) {
    const local_search_options options{.annealing_sweeps = size * size * size / 2, .seed = mix(seed, round)};
    map = search_locally(pair.first(), pair.second(), map, options, monitor).map;
  }
  map = completed(std::move(map), seed);
  return {.value = static_cast<int>(common_edges(pair.first(), pair.second(), map)), .map = map};
}

inline exact_result solve_max_overlap(const compact_graph& a, const compact_graph& b, const exact_options& options) {
  const run_monitor monitor(options.control);
  const small_pair pair("the exact maximum overlap", a, b, options.seed);
  const overlap_problem problem(pair);
  exact_result result =
      branch_and_bound(problem, problem.root(), annealed_overlap(pair, options.seed, monitor)).run(monitor);
  result.map = pair.reveal(result.map);
  return result;
}

}  // namespace detail::exact

/// The matching of all of the smaller graph's vertices that has the most common edges (Ameen and Hajek, section 2).
/// Stopped early, it gives the best that it found, and a bound.
///
/// Complexity: exponential. The closer the graphs, the shorter the proof.
/// \throws std::invalid_argument if a graph has more than max_exact_vertices vertices.
template <graph A, graph B>
exact_result exact_max_overlap(const A& a, const B& b, const exact_options& options = {}) {
  return detail::with_threads(options.control.threads,
                              [&] { return detail::exact::solve_max_overlap(to_compact(a), to_compact(b), options); });
}

}  // namespace swanmatch
