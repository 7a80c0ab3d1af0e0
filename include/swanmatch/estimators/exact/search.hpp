#pragma once
/// \file
/// Branch and bound over the matchings of two small graphs, on sets that fit a word.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <swanmatch/detail/anonymous_pair.hpp>
#include <swanmatch/detail/parallel.hpp>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/run_control.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// The most vertices that a graph may have for an exact estimator.
inline constexpr std::size_t max_exact_vertices = 64;

/// The options of the exact estimators.
struct exact_options {
  std::uint64_t seed = 0;  ///< Breaks ties. Without a time limit, one seed gives one result at any thread count.
  run_control control{};
};

/// The best matching that a search found, and how good any other can be.
struct exact_result {
  matching map{};
  std::size_t value = 0;  ///< Its common edges, or its pairs.
  std::size_t bound = 0;  ///< No matching has a greater value.
  bool optimal = false;   ///< Whether the value is the bound.
  std::size_t nodes = 0;  ///< Of the search tree.
  stop_reason stopped = stop_reason::converged;
};

namespace detail::exact {

using vertex_set = std::uint64_t;
template <class T>
using by_vertex = std::array<T, max_exact_vertices>;

constexpr vertex_set only(std::size_t v) { return vertex_set{1} << v; }
constexpr vertex_set all_below(std::size_t size) { return size == 64 ? ~vertex_set{0} : only(size) - 1; }
constexpr bool has(vertex_set set, std::size_t v) { return (set & only(v)) != 0; }
constexpr vertex lowest(vertex_set set) { return static_cast<vertex>(std::countr_zero(set)); }

/// The members of a set, for a range-based loop.
struct members {
  vertex_set set = 0;
  [[nodiscard]] members begin() const { return *this; }
  [[nodiscard]] static members end() { return {}; }
  vertex operator*() const { return lowest(set); }
  void operator++() { set &= set - 1; }
  friend bool operator==(const members&, const members&) = default;
};

/// The union of the rows in a set.
inline vertex_set union_of(const by_vertex<vertex_set>& rows, vertex_set chosen) {
  vertex_set all = 0;
  for (const vertex v : members{chosen}) all |= rows[v];
  return all;
}

/// Two small graphs under random names, the smaller first.
class small_pair {
 public:
  small_pair(std::string_view method, const compact_graph& a, const compact_graph& b, std::uint64_t seed)
      : swapped_(larger_first(method, a, b)), hidden_(swapped_ ? b : a, swapped_ ? a : b, seed) {}

  [[nodiscard]] const compact_graph& first() const { return hidden_.first; }
  [[nodiscard]] const compact_graph& second() const { return hidden_.second; }

  [[nodiscard]] matching reveal(const matching& map) const {
    return swapped_ ? hidden_.reveal(map).inverse() : hidden_.reveal(map);
  }

 private:
  static bool larger_first(std::string_view method, const compact_graph& a, const compact_graph& b) {
    const std::size_t size = std::max(a.num_vertices(), b.num_vertices());
    require(size <= max_exact_vertices, method, " takes graphs of at most ", max_exact_vertices, " vertices, not ",
            size);
    return a.num_vertices() > b.num_vertices();
  }

  bool swapped_;
  anonymous_pair hidden_;
};

inline by_vertex<vertex_set> adjacency_sets(const compact_graph& g) {
  by_vertex<vertex_set> rows{};
  for (const auto [u, v] : g.edges()) {
    rows[u] |= only(v);
    rows[v] |= only(u);
  }
  return rows;
}

/// For some vertices of the first graph with sets of possible partners, a bound on the common edges that a pair
/// can have among them: a neighbour on either side counts only if it may go to a neighbour on the other.
class support_bound {
 public:
  support_bound(const by_vertex<vertex_set>& a, const by_vertex<vertex_set>& b, const by_vertex<vertex_set>& domains,
                vertex_set rows)
      : a_(&a), b_(&b) {
    by_vertex<vertex_set> suitors{};
    for (const vertex u : members{rows}) {
      reach_[u] = union_of(domains, a[u] & rows);
      for (const vertex v : members{domains[u]}) suitors[v] |= only(u);
    }
    const vertex_set columns = union_of(domains, rows);
    for (const vertex v : members{columns}) reached_[v] = union_of(suitors, b[v] & columns);
  }

  /// The neighbours of u that may go to neighbours of v, and those of v that may be so reached.
  [[nodiscard]] vertex_set first_side(vertex u, vertex v) const { return (*a_)[u] & reached_[v]; }
  [[nodiscard]] vertex_set second_side(vertex u, vertex v) const { return (*b_)[v] & reach_[u]; }

  int operator()(vertex u, vertex v) const {
    return std::min(std::popcount(first_side(u, v)), std::popcount(second_side(u, v)));
  }

 private:
  const by_vertex<vertex_set>* a_;
  const by_vertex<vertex_set>* b_;
  by_vertex<vertex_set> reach_{};
  by_vertex<vertex_set> reached_{};
};

/// The best matching so far.
struct incumbent {
  int value = 0;
  matching map{};
};

/// `expand` improves the incumbent or pushes the children of a node, the most promising last.
template <class P>
concept search_problem = requires(const P& problem, typename P::node node, incumbent& best) {
  { node.bound } -> std::convertible_to<int>;
  problem.expand(node, best, std::declval<std::vector<typename P::node>&>());
};

/// Depth-first search in a fixed number of strands. They share their incumbent and their work only between rounds
/// of a fixed length, so the result does not depend on the threads.
template <search_problem Problem>
class branch_and_bound {
 public:
  branch_and_bound(const Problem& problem, const typename Problem::node& root, incumbent start)
      : problem_(&problem), best_(std::move(start)) {
    strands_[0].stack.push_back(root);
  }

  exact_result run(const run_monitor& monitor) {
    for (std::size_t length = 1; bound() > best_.value; length = std::min<std::size_t>(2 * length, 1024)) {
      run_tasks(strands_.size(), [&](std::size_t k) { advance(strands_[k], length); });
      for (const strand& s : strands_) {
        if (s.best.value > best_.value) best_ = s.best;
      }
      share_work();
      if (monitor.interrupted()) break;
      monitor.report("branch and bound", static_cast<double>(best_.value) / std::max(1, bound()));
    }
    exact_result result{.map = best_.map,
                        .value = static_cast<std::size_t>(best_.value),
                        .bound = static_cast<std::size_t>(bound()),
                        .optimal = bound() == best_.value};
    for (const strand& s : strands_) result.nodes += s.nodes;
    if (!result.optimal) result.stopped = monitor.interruption().value_or(stop_reason::time_limit);
    return result;
  }

 private:
  struct alignas(128) strand {
    std::vector<typename Problem::node> stack;
    incumbent best;
    std::size_t nodes = 0;
  };

  [[nodiscard]] int bound() const {
    int highest = best_.value;
    for (const strand& s : strands_) {
      for (const auto& open : s.stack) highest = std::max(highest, open.bound);
    }
    return highest;
  }

  void advance(strand& s, std::size_t length) const {
    s.best.value = best_.value;
    for (const std::size_t last = s.nodes + length; s.nodes < last && !s.stack.empty(); ++s.nodes) {
      auto node = s.stack.back();
      s.stack.pop_back();
      if (node.bound > s.best.value) problem_->expand(node, s.best, s.stack);
    }
  }

  /// An idle strand takes the shallowest node of the busiest.
  void share_work() {
    for (strand& idle : strands_) {
      auto& busiest = std::ranges::max_element(strands_, {}, [](const strand& s) { return s.stack.size(); })->stack;
      if (!idle.stack.empty() || busiest.size() < 2) continue;
      idle.stack.push_back(busiest.front());
      busiest.erase(busiest.begin());
    }
  }

  const Problem* problem_;
  incumbent best_;
  std::array<strand, 32> strands_{};
};

}  // namespace detail::exact
}  // namespace swanmatch
