#pragma once
/// \file
/// A layered graph from one graph for each layer.

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <swanmatch/graph/convert.hpp>
#include <utility>
#include <vector>

namespace swanmatch {

/// The graph whose layer k is the k-th of `graphs`, which all list the same vertices in the same order. Each is read
/// by as_declared() with the `choices`, so some may be directed or weighted and others not. Without `names`, the
/// layers are called 0, 1, 2, ...
///
/// Complexity: O(n + m log d) for each layer.
/// \throws std::invalid_argument if the graphs differ in size, or are not as many as the names.
template <std::ranges::input_range Graphs>
  requires graph<std::ranges::range_value_t<Graphs>>
compact_graph stack_layers(Graphs&& graphs, std::vector<std::string> names = {}, arc_choices choices = {}) {
  arc_properties kept{.layered = true};
  std::vector<arc> arcs;
  std::size_t size = 0;
  std::uint32_t count = 0;
  for (const auto& given : graphs) {
    const compact_graph g = as_declared(given, {choices.directed, choices.weighted, false});
    detail::require(count == 0 || g.num_vertices() == size, "layer ", count, " has ", g.num_vertices(),
                    " vertices, but layer 0 has ", size);
    size = g.num_vertices();
    kept.directed = kept.directed || g.properties().directed;
    kept.weighted = kept.weighted || g.properties().weighted;
    const std::size_t first = arcs.size();
    detail::append_directed(arcs, g);
    for (arc& e : std::span(arcs).subspan(first)) e.layer = count;
    ++count;
  }
  detail::require(names.empty() || names.size() == count, names.size(), " names do not fit ", count, " layers");
  while (names.size() < count) names.push_back(std::to_string(names.size()));
  return {size, arcs, kept, std::move(names)};
}

}  // namespace swanmatch
