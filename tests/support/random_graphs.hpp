#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

/// Random graphs that are not Erdős–Rényi.
namespace support {

using swanmatch::compact_graph;
using swanmatch::edge;
using swanmatch::vertex;

inline compact_graph preferential_attachment(vertex size, std::size_t links, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed, 1);
  std::vector<edge> edges;
  std::vector<vertex> ends{0};
  for (vertex v = 1; v < size; ++v) {
    const std::size_t known = ends.size();
    for (std::size_t k = 0; k < links; ++k) {
      const vertex w = ends[swanmatch::detail::uniform_below(engine, known)];
      edges.push_back({v, w});
      ends.insert(ends.end(), {v, w});
    }
  }
  return {size, edges};
}

/// Points in the unit square, joined within `radius`.
inline compact_graph geometric(vertex size, double radius, std::uint64_t seed) {
  const auto at = [&](vertex v, unsigned axis) {
    return swanmatch::detail::to_unit(swanmatch::detail::mix(seed, 2 * v + axis));
  };
  std::vector<edge> edges;
  for (vertex v = 0; v < size; ++v) {
    for (vertex u = 0; u < v; ++u) {
      if (std::hypot(at(u, 0) - at(v, 0), at(u, 1) - at(v, 1)) < radius) edges.push_back({u, v});
    }
  }
  return {size, edges};
}

/// Like a road network: a square of `width`² vertices, row by row, with a share of the edges of a triangular lattice.
inline compact_graph thinned_mesh(vertex width, double share, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed);
  std::vector<edge> edges;
  for (vertex v = 0; v < width * width; ++v) {
    for (const vertex step : {vertex{1}, width, width + 1}) {
      const bool inside = v + step < width * width && (step == width || v % width + 1 < width);
      if (inside && swanmatch::detail::uniform_unit(engine) < share) edges.push_back({v, v + step});
    }
  }
  return {std::size_t{width} * width, edges};
}

inline compact_graph block_model(vertex size, vertex blocks, double inside, double across, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed, 2);
  std::vector<edge> edges;
  for (vertex v = 0; v < size; ++v) {
    for (vertex u = 0; u < v; ++u) {
      if (swanmatch::detail::uniform_unit(engine) < (u % blocks == v % blocks ? inside : across))
        edges.push_back({u, v});
    }
  }
  return {size, edges};
}

/// Replaces about `share` of the edges, two at a time, so that every degree stays.
inline compact_graph swap_edges(const compact_graph& g, double share, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed, 3);
  auto edges = g.edges();
  std::set<edge> seen(edges.begin(), edges.end());
  swanmatch::detail::shuffle(edges, engine);
  for (std::size_t k = 0; static_cast<double>(k + 2) <= share * static_cast<double>(edges.size()); k += 2) {
    const auto [a, b] = edges[k];
    auto [c, d] = edges[k + 1];
    if (engine() % 2 == 0) std::swap(c, d);
    const edge first{std::min(a, c), std::max(a, c)};
    const edge second{std::min(b, d), std::max(b, d)};
    if (a == c || b == d || first == second || seen.contains(first) || seen.contains(second)) continue;
    seen.insert({edges[k] = first, edges[k + 1] = second});
  }
  return {g.num_vertices(), edges};
}

/// `size` must be even if `degree` is odd.
inline compact_graph random_regular(vertex size, vertex degree, std::uint64_t seed) {
  std::vector<edge> edges;
  for (vertex v = 0; v < size; ++v) {
    for (vertex step = 1; step <= degree / 2; ++step) edges.push_back({v, (v + step) % size});
    if (degree % 2 == 1) edges.push_back({v, (v + size / 2) % size});
  }
  compact_graph g(size, edges);
  for (std::uint64_t round = 0; round < 20; ++round) g = swap_edges(g, 1, swanmatch::detail::mix(seed, round));
  return g;
}

}  // namespace support
