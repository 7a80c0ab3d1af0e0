#pragma once
/// \file
/// Two graphs whose sets of vertices fit a word, and what their pairs can have in common.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <swanmatch/detail/graph/renumbering.hpp>
#include <swanmatch/detail/graph/small_set.hpp>
#include <swanmatch/estimators/exact_options.hpp>

namespace swanmatch::detail::exact {

template <class T>
using by_vertex = std::array<T, max_exact_vertices>;

/// The union of the rows in a set.
inline small_set union_of(const small_sets& rows, small_set chosen) {
  small_set all = 0;
  for (const vertex v : members_of{chosen}) all |= rows[v];
  return all;
}

/// Two small graphs numbered at random, the smaller first.
inline renumbered_pair small_pair(std::string_view method, const compact_graph& a, const compact_graph& b,
                                  std::uint64_t seed) {
  const std::size_t size = std::max(a.num_vertices(), b.num_vertices());
  require(size <= max_exact_vertices, method, " takes graphs of at most ", max_exact_vertices, " vertices, not ", size);
  return renumbered_pair::at_random(a, b, seed, a.num_vertices() > b.num_vertices());
}

/// For some vertices of the first graph with sets of possible partners, a bound on the common edges that a pair
/// can have among them: a neighbour on either side counts only if it may go to a neighbour on the other.
class support_bound {
 public:
  support_bound(const small_sets& a, const small_sets& b, const small_sets& domains, small_set rows) : a_(&a), b_(&b) {
    small_sets preimages{};
    for (const vertex u : members_of{rows}) {
      reach_[u] = union_of(domains, a[u] & rows);
      for (const vertex v : members_of{domains[u]}) preimages[v] |= singleton(u);
    }
    const small_set columns = union_of(domains, rows);
    for (const vertex v : members_of{columns}) reached_[v] = union_of(preimages, b[v] & columns);
  }

  /// The neighbours of u that may go to neighbours of v, and those of v that may be so reached.
  [[nodiscard]] small_set first_side(vertex u, vertex v) const { return (*a_)[u] & reached_[v]; }
  [[nodiscard]] small_set second_side(vertex u, vertex v) const { return (*b_)[v] & reach_[u]; }

  int operator()(vertex u, vertex v) const {
    return std::min(std::popcount(first_side(u, v)), std::popcount(second_side(u, v)));
  }

 private:
  const small_sets* a_;
  const small_sets* b_;
  small_sets reach_{};
  small_sets reached_{};
};

}  // namespace swanmatch::detail::exact
