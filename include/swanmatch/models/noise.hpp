#pragma once
/// \file
/// A noisy, relabelled copy of a given graph.

#include <cmath>
#include <cstdint>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/require.hpp>
#include <swanmatch/graph/convert.hpp>
#include <swanmatch/models/detail/edge_copies.hpp>
#include <swanmatch/models/erdos_renyi.hpp>
#include <unordered_set>
#include <vector>

namespace swanmatch {

/// What happens to the copy. Both shares are of the original's edges, and are met exactly, after rounding.
struct noise_options {
  double drop = 0;      ///< The share of edges to remove.
  double add = 0;       ///< As many new edges, between vertices that the original does not join.
  bool relabel = true;  ///< Whether to rename the vertices at random.
  std::uint64_t seed = 0;
};

namespace detail {

/// `count` distinct pairs of vertices that `g` does not join, uniformly at random.
inline std::vector<edge> random_non_edges(const compact_graph& g, std::size_t count, random_engine& engine) {
  const std::size_t size = g.num_vertices();
  const std::size_t room = (size * (size - 1) / 2) - g.num_edges();
  require(count <= room, "there is no room for ", count, " new edges, only for ", room);
  std::vector<edge> edges;
  std::unordered_set<std::uint64_t> seen;
  while (edges.size() < count) {
    const auto u = static_cast<vertex>(uniform_below(engine, size));
    const auto v = static_cast<vertex>(uniform_below(engine, size));
    if (u < v && !g.has_edge(u, v) && seen.insert((u * size) + v).second) edges.push_back({u, v});
  }
  return edges;
}

}  // namespace detail

/// The graph, its noisy copy and the relabelling. Loops are copied, and so is all that the graph declares (see
/// as_declared). An edge is dropped with all its arcs, and a new one gets the arcs of a random edge of the original.
///
/// Complexity: O(n + m log d), while most pairs of vertices stay unjoined.
template <buildable_graph Out = compact_graph, graph G>
graph_pair<Out> noisy_copy(const G& g, const noise_options& options = {}) {
  detail::require_probability("the share of edges to drop", options.drop);
  detail::require(options.add >= 0 && options.add < 1e9, "the share of edges to add cannot be ", options.add);
  compact_graph original = as_declared(g);
  const std::size_t size = original.num_vertices();
  detail::require_room_for_pair(static_cast<double>(size),
                                static_cast<double>(original.num_edges()) * (1 + options.add), original.properties());
  const auto count = [&](double share) {
    return static_cast<std::size_t>(std::llround(share * static_cast<double>(original.num_edges())));
  };
  auto engine = detail::make_engine(options.seed);
  auto edges = original.edges();
  detail::shuffle(edges, engine);
  edges.resize(edges.size() - count(options.drop));
  const auto added = detail::random_non_edges(original, count(options.add), engine);
  const auto image = options.relabel ? detail::random_permutation(size, engine) : detail::identity_permutation(size);
  std::vector<arc> arcs;
  const auto copy = [&](edge e, edge model) { detail::append_copy(arcs, {image[e.u], image[e.v]}, original, model); };
  for (const edge e : edges) copy(e, e);
  for (const edge e : added) copy(e, detail::random_edge(original, engine()));
  for (vertex v = 0; v < size; ++v) {
    if (original.has_loop(v)) copy({v, v}, {v, v});
  }
  compact_graph noisy(size, arcs, original.properties(), original.layer_names());
  return {from_compact<Out>(std::move(original)), from_compact<Out>(std::move(noisy)),
          matching::from_partners(image, size)};
}

}  // namespace swanmatch
