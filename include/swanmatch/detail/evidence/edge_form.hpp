#pragma once
/// \file
/// What is read of the edges, and in which form.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <swanmatch/detail/graph/density.hpp>
#include <swanmatch/match_options.hpp>
#include <vector>

namespace swanmatch::detail {

/// What both graphs carry, less what the options turn off.
/// \throws std::invalid_argument if the options demand what a graph lacks.
inline arc_properties properties_in_use(const compact_graph& a, const compact_graph& b, const match_options& options) {
  const auto use = [&](bool arc_properties::* property, std::optional<bool> wanted, const char* name) {
    const bool carried = a.properties().*property && b.properties().*property;
    require(carried || wanted != true, name, " are asked for, but a graph has none");
    return carried && wanted != false;
  };
  return {use(&arc_properties::directed, options.directed, "directions"),
          use(&arc_properties::weighted, options.weighted, "weights"),
          use(&arc_properties::layered, options.layered, "layers")};
}

/// Which pairs of vertices the stages see as edges.
enum class edge_form : std::uint8_t {
  given,
  complement,  ///< Where most pairs are joined and nothing else is known of them, the others say the same for less.
  matrix,      ///< All of them, where whole matrices take little more room than the arcs.
};

inline edge_form choose_edge_form(const compact_graph& a, const compact_graph& b, arc_properties used) {
  constexpr double least_matrix_density = 0.2;
  constexpr std::size_t most_matrix_layers = 8;
  const auto [low, high] = std::ranges::minmax({edge_density(a), edge_density(b)});
  if (used == arc_properties{}) return low > 0.5 ? edge_form::complement : edge_form::given;
  const bool few_layers =
      !used.layered || std::max(a.layer_names().size(), b.layer_names().size()) <= most_matrix_layers;
  return low + high > 1 && low > least_matrix_density && few_layers ? edge_form::matrix : edge_form::given;
}

/// The graph of the pairs that are no edges of `g`. Loops stay.
inline compact_graph complement(const compact_graph& g) {
  std::vector<edge> edges;
  for (vertex u = 0; u < g.num_vertices(); ++u) {
    auto next = g.neighbors(u).begin();
    for (vertex v = 0; v < u; ++v) {
      if (next != g.neighbors(u).end() && *next == v) {
        ++next;
      } else {
        edges.push_back({v, u});
      }
    }
    if (g.has_loop(u)) edges.push_back({u, u});
  }
  return {g.num_vertices(), edges};
}

}  // namespace swanmatch::detail
