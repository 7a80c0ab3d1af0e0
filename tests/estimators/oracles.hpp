#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <vector>

namespace oracles {

using swanmatch::compact_graph;
using swanmatch::matching;
using swanmatch::unmatched;
using swanmatch::vertex;

/// Visits every matching that extends `map` from vertex `next` on and leaves out at most `skips` first vertices.
inline void for_each_matching(matching& map, vertex next, std::size_t skips,
                              const std::function<void(const matching&)>& visit) {
  if (next == map.first_size()) {
    visit(map);
    return;
  }
  if (skips > 0) for_each_matching(map, next + 1, skips - 1, visit);
  for (vertex v = 0; v < map.second_size(); ++v) {
    if (!map.try_add(next, v)) continue;
    for_each_matching(map, next + 1, skips, visit);
    map.remove(next);
  }
}

/// Visits every matching of all the vertices of the smaller side.
inline void for_each_full_matching(std::size_t rows, std::size_t columns,
                                   const std::function<void(const matching&)>& visit) {
  matching map(rows, columns);
  for_each_matching(map, 0, rows > columns ? rows - columns : 0, visit);
}

inline compact_graph grid(vertex rows, vertex columns) {
  std::vector<swanmatch::edge> edges;
  for (vertex v = 0; v < rows * columns; ++v) {
    if (v % columns > 0) edges.push_back({v - 1, v});
    if (v >= columns) edges.push_back({v - columns, v});
  }
  return {std::size_t{rows} * columns, edges};
}

/// A dense matrix of a graph's arcs. An edge without direction is entered both ways.
inline std::vector<std::vector<double>> adjacency(const compact_graph& g) {
  std::vector entries(g.num_vertices(), std::vector<double>(g.num_vertices()));
  for (const swanmatch::arc& e : g.arcs()) {
    entries[e.from][e.to] = e.weight;
    if (!g.properties().directed) entries[e.to][e.from] = e.weight;
  }
  return entries;
}

/// Each arc is drawn with chance `density`, and a weight from −0.5 to 1.5.
inline compact_graph random_arcs(std::size_t size, double density, swanmatch::arc_properties kept, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed);
  std::vector<swanmatch::arc> arcs;
  for (vertex u = 0; u < size; ++u) {
    for (vertex v = kept.directed ? 0 : u; v < size; ++v) {
      const auto weight = static_cast<float>(2 * swanmatch::detail::uniform_unit(engine) - 0.5);
      if (u != v && swanmatch::detail::uniform_unit(engine) < density) arcs.push_back({u, v, weight});
    }
  }
  return {size, arcs, kept};
}

/// The arcs of `a` that `map` carries onto arcs of `b`, or the edges if they have no directions.
inline std::size_t common_arcs(const compact_graph& a, const compact_graph& b, const matching& map) {
  const auto second = adjacency(b);
  std::size_t count = 0;
  for (const swanmatch::arc& e : a.arcs()) {
    count += map[e.from] != unmatched && map[e.to] != unmatched && second[map[e.from]][map[e.to]] != 0 ? 1 : 0;
  }
  return count;
}

/// A share of the true pairs; the other vertices get partners at random.
inline matching partly_wrong(const matching& truth, double kept, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed);
  std::vector<vertex> lost;
  matching map(truth.first_size(), truth.second_size());
  for (const auto [u, v] : truth.pairs()) {
    if (swanmatch::detail::uniform_unit(engine) < kept) {
      map.add(u, v);
    } else {
      lost.push_back(u);
    }
  }
  std::vector<vertex> others = lost;
  swanmatch::detail::shuffle(others, engine);
  for (std::size_t k = 0; k < lost.size(); ++k) map.add(lost[k], truth[others[k]]);
  return map;
}

}  // namespace oracles
