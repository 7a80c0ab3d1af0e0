#pragma once
/// \file
/// Seeded weights, features and pairs of graphs for the terms of the model.

#include <cmath>
#include <cstdint>
#include <functional>
#include <swanmatch/match_options.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <vector>

namespace support {

using swanmatch::vertex;

/// A standard normal number that depends on its arguments alone.
inline float normal(std::uint64_t seed, std::uint64_t row, std::uint64_t column = 0) {
  using swanmatch::detail::mix;
  auto engine = swanmatch::detail::make_engine(mix(seed, row), column);
  return static_cast<float>(swanmatch::detail::two_normals(engine)[0]);
}

inline swanmatch::graph_pair<> marked_pair(std::size_t size, double degree, double retention,
                                           const swanmatch::arc_model& arcs, std::uint64_t seed = 0) {
  auto model = swanmatch::correlated_er::with_mean_degree(size, degree, retention);
  model.arcs = arcs;
  return swanmatch::sample_correlated(model, seed);
}

inline swanmatch::graph_pair<> complete_pair(std::size_t size, const swanmatch::arc_model& arcs,
                                             std::uint64_t seed = 0) {
  return swanmatch::sample_correlated({.vertices = size, .edge_probability = 1, .arcs = arcs}, seed);
}

/// The complete graph with these weights, for u < v.
inline swanmatch::compact_graph weighted_clique(vertex size, const std::function<float(vertex, vertex)>& weight) {
  std::vector<swanmatch::arc> arcs;
  for (vertex v = 0; v < size; ++v) {
    for (vertex u = 0; u < v; ++u) arcs.push_back({u, v, weight(u, v)});
  }
  return {size, arcs, {.weighted = true}};
}

/// The distances of normal points, each coordinate of which is moved by `noise`.
inline swanmatch::compact_graph distances(vertex size, unsigned dimensions, float noise, std::uint64_t seed) {
  std::vector<std::vector<float>> points(size);
  for (vertex v = 0; v < size; ++v) {
    for (unsigned k = 0; k < dimensions; ++k) points[v].push_back(normal(seed, v, k) + noise * normal(~seed, v, k));
  }
  return weighted_clique(size, [&](vertex u, vertex v) {
    float squares = 0;
    for (unsigned k = 0; k < dimensions; ++k) squares += (points[u][k] - points[v][k]) * (points[u][k] - points[v][k]);
    return std::sqrt(squares);
  });
}

inline swanmatch::feature_table table_of(std::size_t rows, std::size_t columns,
                                         const std::function<float(vertex, std::size_t)>& value) {
  swanmatch::feature_table table{.columns = columns};
  for (vertex v = 0; v < rows; ++v) {
    for (std::size_t k = 0; k < columns; ++k) table.values.push_back(value(v, k));
  }
  return table;
}

/// Normal features, of which those of partners have this correlation in each column. `truth` must be complete.
inline swanmatch::vertex_features correlated_features(const swanmatch::matching& truth, std::size_t columns,
                                                      float correlation) {
  return {table_of(truth.first_size(), columns, [](vertex a, std::size_t k) { return normal(1, a, k); }),
          table_of(truth.second_size(), columns, [&](vertex b, std::size_t k) {
            return correlation * normal(1, truth.preimage(b), k) +
                   std::sqrt(1 - correlation * correlation) * normal(2, b, k);
          })};
}

inline swanmatch::matching identity(std::size_t size) {
  return swanmatch::matching::from_partners(swanmatch::detail::identity_permutation(size), size);
}

inline swanmatch::matching shuffled(std::size_t size, std::uint64_t seed) {
  auto engine = swanmatch::detail::make_engine(seed, 77);
  return swanmatch::matching::from_partners(swanmatch::detail::random_permutation(size, engine), size);
}

}  // namespace support
