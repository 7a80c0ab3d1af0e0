#pragma once
/// \file
/// The nodes, bounds and branches of the search for the largest k-core matching.

#include <algorithm>
#include <bit>
#include <limits>
#include <swanmatch/estimators/detail/branch_and_bound.hpp>
#include <swanmatch/estimators/detail/small_pair.hpp>
#include <vector>

namespace swanmatch::detail::exact {

/// The k-core of the graph that a set induces.
inline small_set core_of(const small_sets& g, small_set set, int k) {
  for (small_set before = 0; before != set;) {
    before = set;
    for (const vertex v : members_of{before}) set ^= std::popcount(g[v] & set) < k ? singleton(v) : 0;
  }
  return set;
}

/// Each vertex has a set of possible partners, and may stay out unless it is required. Pairs that cannot reach k
/// common edges are struck out, and the largest matching of what is left bounds the node.
class core_problem {
 public:
  struct node {
    small_sets domains{};
    small_set rows = 0;      ///< The vertices that have a possible partner.
    small_set required = 0;  ///< Those that may not stay out.
    int bound = 0;
  };

  core_problem(const renumbered_pair& pair, int k)
      : pair_(&pair), a_(neighbor_sets(pair.first())), b_(neighbor_sets(pair.second())), k_(k) {}

  [[nodiscard]] const small_sets& first() const { return a_; }
  [[nodiscard]] const small_sets& second() const { return b_; }
  [[nodiscard]] small_set first_core() const { return core_of(a_, all_below(pair_->first().num_vertices()), k_); }
  [[nodiscard]] small_set second_core() const { return core_of(b_, all_below(pair_->second().num_vertices()), k_); }
  [[nodiscard]] matching blank() const { return {pair_->first().num_vertices(), pair_->second().num_vertices()}; }

  [[nodiscard]] node root() const {
    node start{.rows = first_core(), .bound = std::min(std::popcount(first_core()), std::popcount(second_core()))};
    for (const vertex u : members_of{start.rows}) start.domains[u] = second_core();
    return start;
  }

  void expand(node& at, incumbent& best, std::vector<node>& stack) const {
    if (!propagate(at, best.value + 1)) return;
    at.bound = std::min(at.bound, largest_matching(at));
    if (at.bound <= best.value) return;
    const vertex u = branching_vertex(at);
    if (u == unmatched) {
      best = {.value = std::popcount(at.rows), .map = blank()};
      for (const vertex w : members_of{at.rows}) best.map.add(w, least_of(at.domains[w]));
      return;
    }
    if (!contains(at.required, u)) stack.emplace_back(at).domains[u] = 0;
    at.required |= singleton(u);
    for (const vertex v : members_of{at.domains[u]}) stack.emplace_back(at).domains[u] = singleton(v);
  }

 private:
  static bool placed(const node& at, vertex u) {
    return contains(at.required, u) && std::has_single_bit(at.domains[u]);
  }

  /// Strikes out pairs until nothing changes, and says whether `target` pairs are still possible.
  bool propagate(node& at, int target) const {
    for (node before{.rows = ~at.rows};
         before.rows != at.rows || before.required != at.required || before.domains != at.domains;) {
      before = at;
      for (const vertex u : members_of{at.required}) {
        if (placed(at, u)) reserve(at, singleton(u), at.domains[u]);
      }
      const support_bound support(a_, b_, at.domains, at.rows);
      for (const vertex u : members_of{at.rows}) revise(at, support, u);
      if ((at.required & ~at.rows) != 0 || std::popcount(at.rows) < target) return false;
      if (std::popcount(union_of(at.domains, at.rows)) < target) return false;
      if (std::popcount(at.rows) == target) at.required = at.rows;
    }
    return true;
  }

  /// Only `takers` may take `taken`.
  static void reserve(node& at, small_set takers, small_set taken) {
    for (const vertex w : members_of{at.rows & ~takers}) at.domains[w] &= ~taken;
  }

  void revise(node& at, const support_bound& support, vertex u) const {
    for (const vertex v : members_of{at.domains[u]}) at.domains[u] ^= support(u, v) < k_ ? singleton(v) : 0;
    if (at.domains[u] == 0) at.rows &= ~singleton(u);
    if (!placed(at, u)) return;
    const vertex v = least_of(at.domains[u]);  // A side with just k possible witnesses needs them all.
    if (std::popcount(support.second_side(u, v)) == k_) reserve(at, a_[u], support.second_side(u, v));
    if (std::popcount(support.first_side(u, v)) > k_) return;
    at.required |= support.first_side(u, v);
    for (const vertex w : members_of{support.first_side(u, v)}) at.domains[w] &= b_[v];
  }

  static bool augment(const node& at, vertex u, small_set& unseen, small_set& vacant, by_vertex<vertex>& owner) {
    if (const small_set open = at.domains[u] & vacant; open != 0) {
      owner[least_of(open)] = u;
      vacant ^= singleton(least_of(open));
      return true;
    }
    const small_set reached = at.domains[u] & unseen;
    unseen ^= reached;
    for (const vertex v : members_of{reached}) {
      if (!augment(at, owner[v], unseen, vacant, owner)) continue;
      owner[v] = u;
      return true;
    }
    return false;
  }

  /// The most pairs that the domains allow, or 0 if they cannot serve all the required vertices.
  static int largest_matching(const node& at) {
    by_vertex<vertex> owner{};
    small_set vacant = ~small_set{0};
    const auto serve = [&](vertex u) {
      small_set unseen = ~small_set{0};
      return augment(at, u, unseen, vacant, owner);
    };
    for (const vertex u : members_of{at.required}) {
      if (!serve(u)) return 0;
    }
    for (const vertex u : members_of{at.rows & ~at.required}) serve(u);
    return std::popcount(~vacant);
  }

  /// Few partners left, and neighbours that can least afford to lose it.
  [[nodiscard]] vertex branching_vertex(const node& at) const {
    vertex chosen = unmatched;
    float least = std::numeric_limits<float>::infinity();
    for (const vertex u : members_of{at.rows}) {
      if (placed(at, u)) continue;
      const auto spare = [&](vertex w) {
        return static_cast<float>(1 + std::max(0, std::popcount(a_[w] & at.rows) - k_));
      };
      float pressure = 1 / spare(u);
      for (const vertex w : members_of{a_[u] & at.rows}) pressure += (placed(at, w) ? 1 : 0.25F) / spare(w);
      const float cost =
          static_cast<float>(std::popcount(at.domains[u]) + (contains(at.required, u) ? 0 : 1)) / pressure;
      if (cost < least) chosen = u;
      least = std::min(least, cost);
    }
    return chosen;
  }

  const renumbered_pair* pair_;
  small_sets a_;
  small_sets b_;
  int k_;
};

}  // namespace swanmatch::detail::exact
