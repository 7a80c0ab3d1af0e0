#pragma once
/// \file
/// The k-core estimator of Ameen and Hajek, exactly.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <swanmatch/detail/random.hpp>
#include <swanmatch/estimators/exact/search.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

namespace detail::exact {

/// The k-core of the graph that a set induces.
inline vertex_set core_of(const by_vertex<vertex_set>& g, vertex_set set, int k) {
  for (vertex_set before = 0; before != set;) {
    before = set;
    for (const vertex v : members{before}) set ^= std::popcount(g[v] & set) < k ? only(v) : 0;
  }
  return set;
}

/// Each vertex has a set of possible partners, and may stay out unless it is required. Pairs that cannot reach k
/// common edges are struck out, and the largest matching of what is left bounds the node.
class core_problem {
 public:
  struct node {
    by_vertex<vertex_set> domains{};
    vertex_set rows = 0;      ///< The vertices that have a possible partner.
    vertex_set required = 0;  ///< Those that may not stay out.
    int bound = 0;
  };

  core_problem(const small_pair& pair, int k)
      : pair_(&pair), a_(adjacency_sets(pair.first())), b_(adjacency_sets(pair.second())), k_(k) {}

  [[nodiscard]] const by_vertex<vertex_set>& first() const { return a_; }
  [[nodiscard]] const by_vertex<vertex_set>& second() const { return b_; }
  [[nodiscard]] vertex_set first_core() const { return core_of(a_, all_below(pair_->first().num_vertices()), k_); }
  [[nodiscard]] vertex_set second_core() const { return core_of(b_, all_below(pair_->second().num_vertices()), k_); }
  [[nodiscard]] matching blank() const { return {pair_->first().num_vertices(), pair_->second().num_vertices()}; }

  [[nodiscard]] node root() const {
    node start{.rows = first_core(), .bound = std::min(std::popcount(first_core()), std::popcount(second_core()))};
    for (const vertex u : members{start.rows}) start.domains[u] = second_core();
    return start;
  }

  void expand(node& at, incumbent& best, std::vector<node>& stack) const {
    if (!propagate(at, best.value + 1)) return;
    at.bound = std::min(at.bound, largest_matching(at));
    if (at.bound <= best.value) return;
    const vertex u = branching_vertex(at);
    if (u == unmatched) {
      best = {.value = std::popcount(at.rows), .map = blank()};
      for (const vertex w : members{at.rows}) best.map.add(w, lowest(at.domains[w]));
      return;
    }
    if (!has(at.required, u)) stack.emplace_back(at).domains[u] = 0;
    at.required |= only(u);
    for (const vertex v : members{at.domains[u]}) stack.emplace_back(at).domains[u] = only(v);
  }

 private:
  static bool placed(const node& at, vertex u) { return has(at.required, u) && std::has_single_bit(at.domains[u]); }

  /// Strikes out pairs until nothing changes, and says whether `target` pairs are still possible.
  bool propagate(node& at, int target) const {
    for (node before{.rows = ~at.rows};
         before.rows != at.rows || before.required != at.required || before.domains != at.domains;) {
      before = at;
      for (const vertex u : members{at.required}) {
        if (placed(at, u)) reserve(at, only(u), at.domains[u]);
      }
      const support_bound support(a_, b_, at.domains, at.rows);
      for (const vertex u : members{at.rows}) revise(at, support, u);
      if ((at.required & ~at.rows) != 0 || std::popcount(at.rows) < target) return false;
      if (std::popcount(union_of(at.domains, at.rows)) < target) return false;
      if (std::popcount(at.rows) == target) at.required = at.rows;
    }
    return true;
  }

  /// Only `takers` may take `taken`.
  static void reserve(node& at, vertex_set takers, vertex_set taken) {
    for (const vertex w : members{at.rows & ~takers}) at.domains[w] &= ~taken;
  }

  void revise(node& at, const support_bound& support, vertex u) const {
    for (const vertex v : members{at.domains[u]}) at.domains[u] ^= support(u, v) < k_ ? only(v) : 0;
    if (at.domains[u] == 0) at.rows &= ~only(u);
    if (!placed(at, u)) return;
    const vertex v = lowest(at.domains[u]);  // A side with just k possible witnesses needs them all.
    if (std::popcount(support.second_side(u, v)) == k_) reserve(at, a_[u], support.second_side(u, v));
    if (std::popcount(support.first_side(u, v)) > k_) return;
    at.required |= support.first_side(u, v);
    for (const vertex w : members{support.first_side(u, v)}) at.domains[w] &= b_[v];
  }

  static bool augment(const node& at, vertex u, vertex_set& unseen, vertex_set& vacant, by_vertex<vertex>& owner) {
    if (const vertex_set open = at.domains[u] & vacant; open != 0) {
      owner[lowest(open)] = u;
      vacant ^= only(lowest(open));
      return true;
    }
    const vertex_set reached = at.domains[u] & unseen;
    unseen ^= reached;
    for (const vertex v : members{reached}) {
      if (!augment(at, owner[v], unseen, vacant, owner)) continue;
      owner[v] = u;
      return true;
    }
    return false;
  }

  /// The most pairs that the domains allow, or 0 if they cannot serve all the required vertices.
  static int largest_matching(const node& at) {
    by_vertex<vertex> owner{};
    vertex_set vacant = ~vertex_set{0};
    const auto serve = [&](vertex u) {
      vertex_set unseen = ~vertex_set{0};
      return augment(at, u, unseen, vacant, owner);
    };
    for (const vertex u : members{at.required}) {
      if (!serve(u)) return 0;
    }
    for (const vertex u : members{at.rows & ~at.required}) serve(u);
    return std::popcount(~vacant);
  }

  /// Few partners left, and neighbours that can least afford to lose it.
  [[nodiscard]] vertex branching_vertex(const node& at) const {
    vertex chosen = unmatched;
    float least = std::numeric_limits<float>::infinity();
    for (const vertex u : members{at.rows}) {
      if (placed(at, u)) continue;
      const auto spare = [&](vertex w) {
        return static_cast<float>(1 + std::max(0, std::popcount(a_[w] & at.rows) - k_));
      };
      float pressure = 1 / spare(u);
      for (const vertex w : members{a_[u] & at.rows}) pressure += (placed(at, w) ? 1 : 0.25F) / spare(w);
      const float cost = static_cast<float>(std::popcount(at.domains[u]) + (has(at.required, u) ? 0 : 1)) / pressure;
      if (cost < least) chosen = u;
      least = std::min(least, cost);
    }
    return chosen;
  }

  const small_pair* pair_;
  by_vertex<vertex_set> a_;
  by_vertex<vertex_set> b_;
  int k_;
};

/// A Metropolis walk among matchings of one pair more than the best so far, which lowers the number of common edges
/// that their vertices lack. In small graphs the largest k-core matching is mostly a chance one, which this finds.
class core_walk {
 public:
  core_walk(const core_problem& problem, int k, std::uint64_t seed)
      : problem_(&problem), k_(k), engine_(make_engine(seed, 0xC04E)), second_(problem.second()) {
    for (vertex v = 0; v < partner_.size(); ++v) partner_[v] = v;
    for (const vertex u : members{problem.first_core()}) rows_.push_back(u);
    for (const vertex v : members{problem.second_core()}) columns_.push_back(v);
  }

  incumbent run(std::size_t patience, const run_monitor& monitor) {
    incumbent best{.map = problem_->blank()};
    const std::size_t most = std::min(rows_.size(), columns_.size());
    for (std::size_t size = 1; size <= most; ++size) {
      const vertex u = lowest(problem_->first_core() & ~active_);
      for (const vertex v : columns_) {
        if (!has(active_, holder(v))) exchange(u, holder(v));
      }
      active_ |= only(u);
      if (size <= static_cast<std::size_t>(k_) || !settle(2 * size < most ? patience / 64 : patience, monitor))
        continue;
      best = {.value = static_cast<int>(size), .map = problem_->blank()};
      for (const vertex w : members{active_}) best.map.add(w, partner_[w]);
    }
    return best;
  }

 private:
  [[nodiscard]] vertex holder(vertex v) const {
    return static_cast<vertex>(std::ranges::find(partner_, v) - partner_.begin());
  }

  /// Swaps the partners of two vertices.
  void exchange(vertex u, vertex w) {
    std::swap(partner_[u], partner_[w]);
    for (const vertex x : members{second_[u] ^ second_[w]}) second_[x] ^= only(u) ^ only(w);
    std::swap(second_[u], second_[w]);
  }

  [[nodiscard]] int lack() const {
    int sum = 0;
    for (const vertex u : members{active_})
      sum += std::max(0, k_ - std::popcount(problem_->first()[u] & second_[u] & active_));
    return sum;
  }

  bool settle(std::size_t moves, const run_monitor& monitor) {
    int current = lack();
    for (std::size_t move = 0; current > 0 && move < moves; ++move) {
      if (move % 4096 == 0 && monitor.interrupted()) break;
      const std::uint64_t word = engine_();
      const vertex u = rows_[((word & 0xffffU) * rows_.size()) >> 16U];
      const vertex w = holder(columns_[(((word >> 16U) & 0xffffU) * columns_.size()) >> 16U]);
      // An idle vertex takes the place of the one whose partner it takes.
      const bool replaces = !has(active_, u) && has(active_, w);
      if (!replaces && !has(active_, u)) continue;
      const vertex_set turn = replaces ? only(u) | only(w) : 0;
      exchange(u, w);
      active_ ^= turn;
      const int next = lack();
      if (4 * (next - current) <= std::countl_zero(word | 0xffffffffU)) {  // Each edge lost has odds 1 in 16.
        current = next;
      } else {
        exchange(u, w);
        active_ ^= turn;
      }
    }
    return current == 0;
  }

  const core_problem* problem_;
  int k_;
  random_engine engine_;
  by_vertex<vertex_set> second_;  ///< The second graph, with each vertex named after its holder.
  by_vertex<vertex> partner_{};
  std::vector<vertex> rows_;
  std::vector<vertex> columns_;
  vertex_set active_ = 0;
};

inline exact_result solve_k_core(const compact_graph& a, const compact_graph& b, std::size_t k,
                                 const exact_options& options) {
  const run_monitor monitor(options.control);
  const small_pair pair("the exact k-core estimator", a, b, options.seed);
  const auto order = static_cast<int>(std::min(k, max_exact_vertices));
  const core_problem problem(pair, order);
  const core_problem::node root = problem.root();
  const auto size = static_cast<std::size_t>(root.bound);
  const incumbent start = core_walk(problem, order, options.seed).run(size * size * size * size * size, monitor);
  exact_result result = branch_and_bound(problem, root, start).run(monitor);
  result.map = pair.reveal(result.map);
  return result;
}

}  // namespace detail::exact

/// The matching with the most pairs among those whose intersection graph has minimum degree k (Ameen and Hajek,
/// section 2). Stopped early, it gives the best that it found, and a bound.
///
/// Complexity: exponential.
/// \throws std::invalid_argument if a graph has more than max_exact_vertices vertices.
template <graph A, graph B>
exact_result exact_k_core(const A& a, const B& b, std::size_t k, const exact_options& options = {}) {
  return detail::with_threads(options.control.threads,
                              [&] { return detail::exact::solve_k_core(to_compact(a), to_compact(b), k, options); });
}

}  // namespace swanmatch
