#pragma once
/// \file
/// What may serve as a pattern, or as a family of them.

#include <cstddef>
#include <ranges>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/convert.hpp>
#include <vector>

namespace swanmatch {

/// The most vertices that a pattern may have.
inline constexpr std::size_t max_pattern_vertices = 64;

/// A range of graphs.
template <class Family>
concept graph_range = std::ranges::input_range<Family> && graph<std::ranges::range_value_t<Family>>;

namespace detail {

inline void require_pattern(const compact_graph& pattern) {
  require(pattern.num_vertices() >= 1 && pattern.num_vertices() <= max_pattern_vertices, "a pattern has from 1 to ",
          max_pattern_vertices, " vertices, not ", pattern.num_vertices());
}

template <graph_range Family>
std::vector<compact_graph> to_patterns(Family&& family) {
  std::vector<compact_graph> patterns;
  for (const auto& pattern : family) require_pattern(patterns.emplace_back(to_compact(pattern)));
  return patterns;
}

}  // namespace detail

}  // namespace swanmatch
