#pragma once
/// \file
/// The nodes, bounds and branches of the search for the most common edges.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <swanmatch/estimators/detail/assignment_bound.hpp>
#include <swanmatch/estimators/detail/branch_and_bound.hpp>
#include <swanmatch/estimators/detail/small_pair.hpp>
#include <swanmatch/graph/metrics.hpp>
#include <utility>
#include <vector>

namespace swanmatch::detail::exact {

/// A free pair is worth its common edges to the placed vertices, and half of those that it may yet have to free
/// ones. The best assignment bounds the node (Gilmore 1962, Lawler 1963), and its duals strike out pairs, which in
/// turn lowers the worth of others. The first graph is padded with isolated vertices. With directions, the
/// arcs that leave a vertex and those that enter it are counted apart, as two *relations*.
class overlap_problem {
 public:
  struct node {
    small_sets domains{};
    by_vertex<int> prices{};
    small_set rows = 0;     ///< The free vertices of the first graph.
    small_set columns = 0;  ///< Those of the second.
    int common = 0;         ///< Among the placed vertices.
    int bound = 0;
  };

  overlap_problem(const renumbered_pair& pair, bool directed)
      : pair_(&pair),
        neighbors_(neighbor_sets(pair.first())),
        most_common_(std::min(edge_count(pair.first(), directed), edge_count(pair.second(), directed))) {
    if (!directed) {
      relations_.push_back({neighbors_, neighbor_sets(pair.second())});
      return;
    }
    const auto [a_out, a_in] = arc_sets(pair.first());
    const auto [b_out, b_in] = arc_sets(pair.second());
    relations_ = {{a_out, b_out}, {a_in, b_in}};
  }

  [[nodiscard]] node root() const {
    const small_set all = all_below(pair_->second().num_vertices());
    node start{.rows = all, .columns = all, .bound = static_cast<int>(most_common_)};
    start.domains.fill(all);
    return start;
  }

  void expand(node& at, incumbent& best, std::vector<node>& stack) const {
    assignment_bound relaxed;
    for (const relation& each : relations_) add_weights(at, each, &each == relations_.data(), relaxed);
    const int target = 2 * (best.value + 1 - at.common);
    const auto total = relaxed.solve(at.domains, at.rows, at.columns, at.prices, target);
    if (!total) return;
    for (const vertex u : members_of{at.rows}) {
      for (const vertex v : members_of{at.domains[u]}) {
        at.domains[u] ^= *total - relaxed.loss(u, v) < target ? singleton(v) : 0;
      }
    }
    const vertex u = branching_vertex(at);
    if (u == unmatched) {  // No free edge is left, so the relaxation is exact.
      best = {.value = at.common + (*total / 2), .map = finished(at, relaxed)};
      return;
    }
    at.prices = relaxed.prices();
    const auto first_child = static_cast<std::ptrdiff_t>(stack.size());
    for (const vertex v : members_of{at.domains[u]}) {
      node& child = stack.emplace_back(at);
      for (small_set& domain : child.domains) domain &= ~singleton(v);
      child.domains[u] = singleton(v);
      child.rows ^= singleton(u);
      child.columns ^= singleton(v);
      for (const auto& [a, b] : relations_) child.common += std::popcount(union_of(at.domains, a[u] & ~at.rows) & b[v]);
      child.bound = std::min(at.bound, at.common + ((*total - relaxed.loss(u, v)) / 2));
    }
    std::iter_swap(std::ranges::max_element(stack.begin() + first_child, stack.end(), {}, &node::bound),
                   stack.end() - 1);
  }

 private:
  struct relation {
    small_sets a;
    small_sets b;
  };

  /// The heads of the arcs that leave each vertex, and the tails of those that enter it.
  static std::pair<small_sets, small_sets> arc_sets(const compact_graph& g) {
    std::pair<small_sets, small_sets> sets{};
    for (vertex u = 0; u < g.num_vertices(); ++u) {
      for (const vertex w : g.neighbors(u)) {
        if (!has_arc(g, g.slot(u, w))) continue;
        sets.first[u] |= singleton(w);
        sets.second[w] |= singleton(u);
      }
    }
    return sets;
  }

  /// Adds twice the worth of each free pair in one relation. The `first` overwrites the weights.
  static void add_weights(const node& at, const relation& each, bool first, assignment_bound& relaxed) {
    const support_bound support(each.a, each.b, at.domains, at.rows);
    for (const vertex u : members_of{at.rows}) {
      const small_set images = union_of(at.domains, each.a[u] & ~at.rows);
      for (const vertex v : members_of{at.domains[u]}) {
        auto& weight = relaxed.weights[u][v];
        weight =
            static_cast<std::int16_t>((first ? 0 : weight) + (2 * std::popcount(images & each.b[v])) + support(u, v));
      }
    }
  }

  /// Few partners left, and many free neighbours to constrain.
  [[nodiscard]] vertex branching_vertex(const node& at) const {
    vertex chosen = unmatched;
    float least = std::numeric_limits<float>::infinity();
    for (const vertex u : members_of{at.rows}) {
      const auto free = static_cast<float>(std::popcount(neighbors_[u] & at.rows));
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
      map.add(u, contains(at.rows, u) ? relaxed.column(u) : least_of(at.domains[u]));
    return map;
  }

  const renumbered_pair* pair_;
  small_sets neighbors_;  // In the first graph, whatever the direction.
  std::size_t most_common_;
  std::vector<relation> relations_;
};

}  // namespace swanmatch::detail::exact
