#pragma once
/// \file
/// How good a matching is: against the two graphs, and against the truth.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch {

namespace detail {

/// part / whole, or 0 of nothing.
constexpr double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Calls `visit(w)` for each neighbour w of u whose partner is a neighbour of v. It walks the shorter list.
template <std::invocable<vertex> Visit>
void for_each_witness(const compact_graph& a, const compact_graph& b, const matching& map, vertex u, vertex v,
                      Visit visit) {
  if (a.degree(u) <= b.degree(v)) {
    for (const vertex w : a.neighbors(u)) {
      if (map[w] != unmatched && b.lists(v, map[w])) visit(w);
    }
  } else {
    for (const vertex x : b.neighbors(v)) {
      const vertex w = map.preimage(x);
      if (w != unmatched && a.lists(u, w)) visit(w);
    }
  }
}

/// The number of neighbours of u whose partners are neighbours of v.
inline std::size_t witness_count(const compact_graph& a, const compact_graph& b, const matching& map, vertex u,
                                 vertex v) {
  std::size_t count = 0;
  for_each_witness(a, b, map, u, v, [&](vertex) { ++count; });
  return count;
}

inline bool has_arc(const compact_graph& g, std::size_t slot) { return !std::isnan(g.arc_weight(slot)); }

/// Whether to count arcs rather than edges: as chosen, or else if both graphs have directions.
inline bool counts_arcs(const compact_graph& a, const compact_graph& b, std::optional<bool> directed) {
  return directed.value_or(a.properties().directed && b.properties().directed);
}

/// The number of edges, or arcs, of `g` whose two ends are `chosen`.
template <std::predicate<vertex> Chosen>
std::size_t edges_among(const compact_graph& g, bool arcs, Chosen chosen) {
  const auto ends = parallel_sum<std::size_t>(g.num_vertices(), 4096, [&](std::size_t u) {
    std::size_t count = 0;
    if (!chosen(static_cast<vertex>(u))) return count;
    for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
      count += chosen(g.slot_target(slot)) && (!arcs || has_arc(g, slot)) ? 1 : 0;
    }
    return count;
  });
  return arcs ? ends : ends / 2;
}

/// The number of edges, or arcs, of `g` whose two ends have partners.
inline std::size_t edges_among_matched(const compact_graph& g, std::span<const vertex> partners, bool arcs = false) {
  return edges_among(g, arcs, [&](vertex v) { return partners[v] != unmatched; });
}

/// The number of edges, or arcs, of `g`.
inline std::size_t edge_count(const compact_graph& g, bool arcs) {
  return arcs ? edges_among(g, true, [](vertex) { return true; }) : g.num_edges();
}

}  // namespace detail

/// The graph, on the vertices of `a`, of the edges that `map` carries onto edges of `b`.
///
/// Complexity: O(n + m log d).
template <graph A, graph B>
compact_graph intersection_graph(const A& a, const B& b, const matching& map) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  detail::require_fits(map, first.num_vertices(), second.num_vertices());
  const auto collect = [&](std::size_t position, std::vector<edge>& out) {
    const auto u = static_cast<vertex>(position);
    if (map[u] == unmatched) return;
    detail::for_each_witness(first, second, map, u, map[u], [&](vertex w) {
      if (u < w) out.push_back({u, w});
    });
  };
  return {first.num_vertices(), detail::parallel_collect<edge>(first.num_vertices(), 4096, collect)};
}

/// The number of edges of the intersection graph or, if `directed`, of the arcs that `map` carries onto arcs. An edge
/// without direction is then two arcs. By default arcs are counted if both graphs are directed compact graphs.
template <graph A, graph B>
std::size_t common_edges(const A& a, const B& b, const matching& map, std::optional<bool> directed = {}) {
  const auto& first = to_compact(a, {.directed = directed == true});
  const auto& second = to_compact(b, {.directed = directed == true});
  detail::require_fits(map, first.num_vertices(), second.num_vertices());
  const bool arcs = detail::counts_arcs(first, second, directed);
  const auto ends = detail::parallel_sum<std::size_t>(first.num_vertices(), 4096, [&](std::size_t position) {
    const auto u = static_cast<vertex>(position);
    std::size_t count = 0;
    if (map[u] == unmatched) return count;
    detail::for_each_witness(first, second, map, u, map[u], [&](vertex w) {
      const bool common =
          !arcs || (detail::has_arc(first, first.slot(u, w)) && detail::has_arc(second, second.slot(map[u], map[w])));
      count += common ? 1 : 0;
    });
    return count;
  });
  return arcs ? ends : ends / 2;
}

/// The usual measures of conserved structure. "Induced" edges are those of the second graph among its
/// matched vertices. A ratio with nothing below the line is 0.
struct conservation_scores {
  std::size_t common_edges = 0;
  double ec = 0;   ///< Edge correctness: common / edges of the first graph.
  double ics = 0;  ///< Induced conserved structure: common / induced.
  double s3 = 0;   ///< Symmetric substructure score: common / (edges of the first graph + induced - common).
};

/// Common edges, EC, ICS and S3 of a matching. They count arcs when common_edges() does.
template <graph A, graph B>
conservation_scores conservation(const A& a, const B& b, const matching& map, std::optional<bool> directed = {}) {
  const auto& first = to_compact(a, {.directed = directed == true});
  const auto& second = to_compact(b, {.directed = directed == true});
  const bool arcs = detail::counts_arcs(first, second, directed);
  const std::size_t common = common_edges(first, second, map, arcs);
  const std::size_t own = detail::edge_count(first, arcs);
  const std::size_t induced = detail::edges_among_matched(second, map.preimages(), arcs);
  return {.common_edges = common,
          .ec = detail::share(common, own),
          .ics = detail::share(common, induced),
          .s3 = detail::share(common, own + induced - common)};
}

/// The number of pairs that two matchings share.
inline std::size_t overlap(const matching& map, const matching& truth) {
  detail::require_fits(map, truth.first_size(), truth.second_size());
  std::size_t count = 0;
  for (vertex a = 0; a < map.first_size(); ++a) count += map[a] != unmatched && map[a] == truth[a] ? 1 : 0;
  return count;
}

/// The share of the pairs of `map` that are true.
inline double precision(const matching& map, const matching& truth) {
  return detail::share(overlap(map, truth), map.size());
}

/// The share of all true pairs that `map` has.
inline double accuracy(const matching& map, const matching& truth) {
  return detail::share(overlap(map, truth), truth.size());
}

/// The share that `map` has of the true pairs whose vertices have an edge in both graphs.
template <graph A, graph B>
double accuracy(const A& a, const B& b, const matching& map, const matching& truth) {
  const auto& first = to_compact(a);
  const auto& second = to_compact(b);
  detail::require_fits(truth, first.num_vertices(), second.num_vertices());
  matching visible = truth;
  for (const auto [u, v] : truth.pairs()) {
    if (first.degree(u) == 0 || second.degree(v) == 0) visible.remove(u);
  }
  return accuracy(map, visible);
}

}  // namespace swanmatch
