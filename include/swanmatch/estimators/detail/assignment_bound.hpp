#pragma once
/// \file
/// The relaxation that bounds the search for the most common edges.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <swanmatch/estimators/detail/small_pair.hpp>
#include <utility>

namespace swanmatch::detail::exact {

/// The Hungarian method on a few small integers. It differs from the library's other solvers in what a bound
/// needs: exact duals, a start from those of the parent node, and giving up once the dual falls below a target.
class assignment_bound {
 public:
  /// Only the entries in `domains` are read. The rows and the columns are equally many.
  by_vertex<by_vertex<std::int16_t>> weights;  // NOLINT(*-member-init): clearing it would cost as much as a node.

  /// The weight of the best assignment, if it is at least `target`.
  std::optional<int> solve(const small_sets& domains, small_set rows, small_set columns, const by_vertex<int>& prices,
                           int target) {
    prices_ = prices;
    int total = 0;
    for (const vertex v : members_of{columns}) total += prices_[v];
    small_set waiting = 0;
    for (const vertex u : members_of{rows}) {
      if (domains[u] == 0) return std::nullopt;
      int best = std::numeric_limits<int>::min();
      for (const vertex v : members_of{domains[u]}) best = std::max(best, weights[u][v] - prices_[v]);
      total += profits_[u] = best;
    }
    if (total < target) return std::nullopt;
    small_set vacant = columns;
    for (const vertex u : members_of{rows}) {
      if (!take_tight(u, domains[u], vacant)) waiting |= singleton(u);
    }
    for (const vertex u : members_of{waiting}) {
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
  bool take_tight(vertex u, small_set domain, small_set& vacant) {
    for (const vertex v : members_of{domain & vacant}) {
      if (loss(u, v) != 0) continue;
      column_[u] = v;
      row_[v] = u;
      vacant ^= singleton(v);
      return true;
    }
    return false;
  }

  /// Gives `source` a column by a shortest path, and returns its length; or more than `limit`, if it is that long.
  int augment(vertex source, const small_sets& domains, small_set& vacant, int limit) {
    small_set seen = 0;
    small_set settled = 0;
    vertex v = 0;
    int length = 0;
    for (vertex u = source;; u = row_[v]) {
      for (const vertex x : members_of{domains[u] & ~settled}) {
        const int through = length + loss(u, x);
        if (through > limit || (contains(seen, x) && through >= distance_[x])) continue;
        seen |= singleton(x);
        distance_[x] = through;
        reached_from_[x] = u;
      }
      if (seen == settled) return limit + 1;
      int nearest = std::numeric_limits<int>::max();  // Distance, then whether it is taken, then the column.
      for (const vertex x : members_of{seen & ~settled}) {
        nearest = std::min(nearest, (128 * distance_[x]) + (contains(vacant, x) ? 0 : 64) + static_cast<int>(x));
      }
      v = static_cast<vertex>(nearest % 64);
      length = distance_[v];
      if (contains(vacant, v)) break;
      settled |= singleton(v);
    }
    profits_[source] -= length;
    for (const vertex x : members_of{settled}) {
      prices_[x] += length - distance_[x];
      profits_[row_[x]] -= length - distance_[x];
    }
    vacant ^= singleton(v);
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

}  // namespace swanmatch::detail::exact
