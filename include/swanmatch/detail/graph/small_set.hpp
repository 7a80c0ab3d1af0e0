#pragma once
/// \file
/// Sets of numbers below 64, in one word.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <swanmatch/graph/compact_graph.hpp>

namespace swanmatch::detail {

using small_set = std::uint64_t;

constexpr small_set singleton(std::size_t k) { return small_set{1} << k; }
constexpr small_set all_below(std::size_t size) { return size == 64 ? ~small_set{0} : singleton(size) - 1; }
constexpr bool contains(small_set set, std::size_t k) { return (set & singleton(k)) != 0; }
constexpr vertex least_of(small_set set) { return static_cast<vertex>(std::countr_zero(set)); }

/// The members of a set in rising order, for a range-based loop.
struct members_of {
  small_set set = 0;
  [[nodiscard]] members_of begin() const { return *this; }
  [[nodiscard]] static members_of end() { return {}; }
  vertex operator*() const { return least_of(set); }
  void operator++() { set &= set - 1; }
  friend bool operator==(const members_of&, const members_of&) = default;
};

/// A set for each vertex of a graph that has at most 64.
using small_sets = std::array<small_set, 64>;

inline small_sets neighbor_sets(const compact_graph& g) {
  small_sets rows{};
  for (std::size_t v = 0; v < g.num_vertices(); ++v) {
    for (const vertex w : g.neighbors(v)) rows[v] |= singleton(w);
  }
  return rows;
}

}  // namespace swanmatch::detail
