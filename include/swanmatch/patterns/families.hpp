#pragma once
/// \file
/// The test families of section 4 of Barak et al., and the families of all trees and all strictly balanced graphs.
///
/// Those that check balance are templates only so that the maximum flow is compiled where it is used.

#include <cmath>
#include <cstddef>
#include <optional>
#include <swanmatch/patterns/balance.hpp>
#include <swanmatch/patterns/detail/families/sampler.hpp>
#include <swanmatch/patterns/pattern_family.hpp>
#include <utility>

namespace swanmatch {

/// The most vertices of a member of a family. Patterns to search for have at most `max_pattern_vertices`.
inline constexpr std::size_t max_family_vertices = 1024;

/// The most vertices of the regular graph that a construction starts from.
inline constexpr std::size_t max_base_vertices = 128;

namespace detail {

inline void require_regular(std::size_t vertices, std::size_t degree, bool asymmetric) {
  require(degree >= 3, "the regular graph needs a degree of at least 3, not ", degree);
  require(vertices > degree, "a ", degree, "-regular graph needs more than ", degree, " vertices, not ", vertices);
  require(vertices <= max_base_vertices, "the regular graph has at most ", max_base_vertices, " vertices, not ",
          vertices);
  require(vertices * degree % 2 == 0, "a ", degree, "-regular graph needs an even number of vertices, not ", vertices);
  require(!asymmetric || degree + 4 <= vertices, "an asymmetric ", degree, "-regular graph needs at least ", degree + 4,
          " vertices, not ", vertices);
}

inline void require_test_size(std::size_t vertices, std::size_t edges) {
  require(vertices > 0 && edges > vertices, "a test graph needs more edges than vertices, not ", edges, " on ",
          vertices);
}

template <std::same_as<compact_graph> G>
pattern_family sampled_family(construction recipe, std::size_t vertices, const family_options& options) {
  if (options.max_shared_density) {
    require_shared_density(*options.max_shared_density);
    require(vertices <= max_pattern_vertices, "shared subgraphs are checked on at most ", max_pattern_vertices,
            " vertices, not ", vertices);
  }
  const std::size_t edges = std::size_t{recipe.base_vertices} * recipe.base_degree / 2 + recipe.steps;
  family_sampler sampler(std::move(recipe), options, [](const G& g) { return check_balance(g).strictly_balanced; });
  auto first = sampler();
  require(first.has_value(), "the construction gives no graph with ", vertices, " vertices, ", edges, " edges and ",
          sampler.obstacle());
  return pattern_family([first = std::move(first), rest = std::move(sampler)]() mutable {
    return first ? std::exchange(first, std::nullopt) : rest();
  });
}

}  // namespace detail

/// Connected `degree`-regular graphs (Proposition 4.2).
/// \throws std::invalid_argument, naming the condition that fails, if there is none. So do the other families.
template <std::same_as<compact_graph> G = compact_graph>
[[nodiscard]] pattern_family regular_family(std::size_t vertices, std::size_t degree,
                                            const family_options& options = {}) {
  detail::require_regular(vertices, degree, options.asymmetric || options.one_per_base);
  return detail::sampled_family<G>({static_cast<vertex>(vertices), static_cast<vertex>(degree)}, vertices, options);
}

/// `degree`-regular graphs with a matching of `matching_edges` = λv / 2 more edges (Proposition 4.9). The paper
/// proves strict balance from degree 6; here each member is checked, so any degree from 3 serves.
template <std::same_as<compact_graph> G = compact_graph>
[[nodiscard]] pattern_family regular_plus_matching_family(std::size_t vertices, std::size_t degree,
                                                          std::size_t matching_edges,
                                                          const family_options& options = {}) {
  detail::require_regular(vertices, degree, options.one_per_base);
  detail::require(matching_edges >= 1 && matching_edges <= vertices / 2, "a matching on ", vertices,
                  " vertices has from 1 to ", vertices / 2, " edges, not ", matching_edges);
  detail::require(degree + 2 <= vertices, "a ", degree, "-regular graph on ", vertices,
                  " vertices is complete, and has no room for a matching");
  // The complement of a member has degrees below vertices - degree, and paths and cycles are symmetric.
  detail::require(!options.asymmetric || degree + 4 <= vertices, "an asymmetric ", degree,
                  "-regular graph plus a matching needs at least ", degree + 4, " vertices, not ", vertices);
  return detail::sampled_family<G>({static_cast<vertex>(vertices), static_cast<vertex>(degree), matching_edges,
                                    [=](const compact_graph& g) { return detail::matching_moves(g, degree); },
                                    [](const compact_graph& g, edge e) { return detail::with_edges(g, {e}); }},
                                   vertices, options);
}

/// Cubic graphs on `cubic_vertices` = λv vertices, whose edges are subdivided by k or k + 1 vertices each, chosen at
/// random, to make `vertices` in all (Algorithm 4.15). A member has v + λv / 2 edges.
template <std::same_as<compact_graph> G = compact_graph>
[[nodiscard]] pattern_family subdivided_cubic_family(std::size_t vertices, std::size_t cubic_vertices,
                                                     const family_options& options = {}) {
  detail::require_regular(cubic_vertices, 3, options.one_per_base);
  detail::require(vertices >= cubic_vertices && vertices <= max_family_vertices, "a subdivision of a cubic graph on ",
                  cubic_vertices, " vertices has from ", cubic_vertices, " to ", max_family_vertices, " vertices, not ",
                  vertices);
  return detail::sampled_family<G>(
      {static_cast<vertex>(cubic_vertices), 3, vertices - cubic_vertices, detail::subdivision_moves, detail::subdivide},
      vertices, options);
}

/// The family of Theorem 4.1 with these numbers of vertices and edges, by the construction that fits its mean degree.
template <std::same_as<compact_graph> G = compact_graph>
[[nodiscard]] pattern_family test_family(std::size_t vertices, std::size_t edges, const family_options& options = {}) {
  detail::require_test_size(vertices, edges);
  const std::size_t degree = 2 * edges / vertices;
  if (degree == 2) return subdivided_cubic_family<G>(vertices, 2 * (edges - vertices), options);
  if (degree * vertices == 2 * edges) return regular_family<G>(vertices, degree, options);
  return regular_plus_matching_family<G>(vertices, degree, edges - degree * vertices / 2, options);
}

/// The density that no subgraph shared by two members may exceed in Propositions 4.2, 4.9 and 4.16: 12d / 25,
/// (d - 1/26) / 2 and 1 + λ / 3, for mean degree d + λ.
[[nodiscard]] inline double paper_shared_density(std::size_t vertices, std::size_t edges) {
  detail::require_test_size(vertices, edges);
  const double mean_degree = 2 * static_cast<double>(edges) / static_cast<double>(vertices);
  if (mean_degree < 3) return 1 + (mean_degree - 2) / 3;
  return 2 * edges % vertices == 0 ? 12 * mean_degree / 25 : (std::floor(mean_degree) - 1.0 / 26) / 2;
}

/// Every unlabelled tree with from 1 to `max_edges` edges, by rising size.
[[nodiscard]] inline pattern_family tree_family(std::size_t max_edges) {
  detail::require(max_edges >= 1 && max_edges < max_family_vertices, "a tree has from 1 to ", max_family_vertices - 1,
                  " edges, not ", max_edges);
  return pattern_family(detail::all_descendants({2, {{0, 1}}}, [=](const compact_graph& g) {
    return detail::add_one_edge(g, g.num_edges() < max_edges, false);
  }));
}

/// Every connected strictly balanced graph with from 2 to `max_vertices` vertices and at most `max_edges` edges, by
/// rising number of edges. Trees and symmetric graphs are among them.
template <std::same_as<compact_graph> G = compact_graph>
[[nodiscard]] pattern_family strictly_balanced_family(std::size_t max_vertices,
                                                      std::optional<std::size_t> max_edges = {}) {
  detail::require(max_vertices >= 2 && max_vertices <= max_family_vertices, "a connected pattern has from 2 to ",
                  max_family_vertices, " vertices, not ", max_vertices);
  const std::size_t limit = max_edges.value_or(max_vertices * max_vertices);
  detail::require(limit >= 1, "a connected pattern has at least 1 edge, not ", limit);
  auto connected = detail::all_descendants({2, {{0, 1}}}, [=](const compact_graph& g) {
    const bool room = g.num_edges() < limit;
    return detail::add_one_edge(g, room && g.num_vertices() < max_vertices, room);
  });
  return pattern_family([connected]() mutable -> std::optional<G> {
    while (std::optional<G> g = connected()) {
      if (check_balance(*g).strictly_balanced) return g;
    }
    return std::nullopt;
  });
}

}  // namespace swanmatch
