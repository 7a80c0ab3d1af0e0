#pragma once
/// \file
/// Vertices, edges and pairs of vertices.

#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <swanmatch/detail/base/require.hpp>

/// Graph matching: are two graphs related, and which vertex is which?
namespace swanmatch {

/// A vertex, named by its position among the vertices of its graph.
using vertex = std::uint32_t;

/// The partner of a vertex that has none.
inline constexpr vertex unmatched = std::numeric_limits<vertex>::max();

/// An undirected edge of one graph.
struct edge {
  vertex u = 0;
  vertex v = 0;
  friend auto operator<=>(const edge&, const edge&) = default;
};

/// An edge with a direction, a weight and a layer.
struct arc {
  vertex from = 0;
  vertex to = 0;
  float weight = 1;
  std::uint32_t layer = 0;  ///< The kind of tie, numbered from 0 in each graph.
};

/// A vertex of the first graph together with one of the second.
struct vertex_pair {
  vertex a = 0;
  vertex b = 0;
  friend auto operator<=>(const vertex_pair&, const vertex_pair&) = default;
};

/// A pair of vertices with a number that says how well they go together.
struct scored_pair {
  vertex a = 0;
  vertex b = 0;
  double score = 0;
  friend bool operator==(const scored_pair&, const scored_pair&) = default;
};

namespace detail {

inline void require_vertex_count(std::size_t size) {
  require(size < unmatched, "a graph has fewer than ", unmatched, " vertices, not ", size);
}

/// Rejects a pair that is out of range, or whose score is not finite.
inline void require_scored_pair(const scored_pair& pair, std::size_t first_size, std::size_t second_size) {
  require(pair.a < first_size && pair.b < second_size && std::isfinite(pair.score), "pair (", pair.a, ", ", pair.b,
          ") of score ", pair.score, " does not fit graphs of ", first_size, " and ", second_size, " vertices");
}

}  // namespace detail
}  // namespace swanmatch
