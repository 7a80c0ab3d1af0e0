#pragma once
/// \file
/// Reads the arcs from one graph to another, as between the halves of a brain.

#include <filesystem>
#include <swanmatch/io/read_graph.hpp>
#include <swanmatch/match_options.hpp>

namespace swanmatch::io {

/// Arcs from the vertices of one graph to those of another, which are known by name.
struct named_arcs {
  std::vector<std::string> sources{};  ///< The names of the tails.
  std::vector<std::string> targets{};  ///< Those of the heads.
  std::vector<arc> arcs{};             ///< From a position in `sources` to one in `targets`.
  std::vector<std::string> layer_names{};
  std::vector<std::string> notes{};

  /// The same arcs the other way: what undirected graphs have from the second to the first.
  [[nodiscard]] named_arcs reversed() const {
    named_arcs result{.sources = targets, .targets = sources, .arcs = arcs, .layer_names = layer_names};
    for (arc& e : result.arcs) std::swap(e.from, e.to);
    return result;
  }
};

namespace detail {

/// The number of the arcs whose tail is a vertex of `from` and whose head is one of `to`.
inline std::size_t fitting_arcs(const named_arcs& list, const named_graph& from, const named_graph& to) {
  return static_cast<std::size_t>(std::ranges::count_if(
      list.arcs, [&](const arc& e) { return from.find(list.sources[e.from]) && to.find(list.targets[e.to]); }));
}

/// The arcs whose ends the graphs have, sorted, and with the layers' numbers in `layer_names`.
inline std::vector<arc> numbered_arcs(const named_arcs& list, const named_graph& from, const named_graph& to,
                                      const std::vector<std::string>& layer_names) {
  std::vector<arc> arcs;
  for (const arc& e : list.arcs) {
    const auto tail = from.find(list.sources[e.from]);
    const auto head = to.find(list.targets[e.to]);
    const std::string_view layer = list.layer_names.empty() ? unnamed_layer : list.layer_names[e.layer];
    const auto number = std::ranges::lower_bound(layer_names, layer, name_less) - layer_names.begin();
    if (tail && head) arcs.push_back({*tail, *head, e.weight, static_cast<std::uint32_t>(number)});
  }
  swanmatch::detail::sort_arcs(from.names.size(), arcs);
  return arcs;
}

}  // namespace detail

/// Reads a graph file of any format as arcs from vertices of `from` to vertices of `to`, with their weights and layers
/// unless `options.ignore` has those. A name that its graph lacks is kept, for named_graph::add_vertices().
///
/// \throws read_error as read_graph() does, and if no arc fits the graphs or more would fit with their ends swapped.
inline named_arcs read_arcs(const std::filesystem::path& path, const named_graph& from, const named_graph& to,
                            const read_options& options = {}) {
  detail::graph_listing file = detail::list_graph(detail::load_text(path, options), options);
  std::vector<arc>& arcs = file.list.arcs;
  if (file.facts.format == graph_format::matrix_market && file.facts.directed == false) {  // It lists one triangle.
    for (const arc& e : std::vector(arcs)) {
      if (e.from != e.to) arcs.push_back({e.to, e.from, e.weight});
    }
  }
  detail::name_pool sources;
  detail::name_pool targets;
  detail::name_pool layers;
  const bool layered = !options.ignore.layered && !file.list.layer_names.empty();
  for (arc& e : arcs) {
    e = {sources.insert(file.names[e.from]), targets.insert(file.names[e.to]), options.ignore.weighted ? 1 : e.weight,
         layered ? layers.insert(file.list.layer_names[e.layer]) : 0};
  }
  if (options.ignore.weighted) {  // Repeats would count as a weight.
    swanmatch::detail::sort_arcs(sources.size(), arcs);
    arcs.erase(std::ranges::unique(arcs, swanmatch::detail::are_parallel).begin(), arcs.end());
  }
  named_arcs result{std::move(sources).release(), std::move(targets).release(), std::move(arcs),
                    std::move(layers).release(), std::move(file.facts.notes)};
  const std::size_t fitting = detail::fitting_arcs(result, from, to);
  if (fitting == result.arcs.size()) return result;
  if (detail::fitting_arcs(result, to, from) > fitting) {
    throw read_error(file.source + ": its arcs run the other way between the graphs (are the files swapped?)");
  }
  if (fitting == 0) {
    throw read_error(detail::concat(file.source,
                                    ": no arc joins a vertex of one graph to one of the other; the first is ",
                                    detail::excerpt(result.sources[0]), " to ", detail::excerpt(result.targets[0])));
  }
  return result;
}

/// For match_options::between, from the arcs from `a` to `b` and those back. One whose end a graph lacks is left out.
inline arcs_between between(const named_graph& a, const named_graph& b, const named_arcs& ab, const named_arcs& ba) {
  std::vector<std::string> names = ab.layer_names;
  names.insert(names.end(), ba.layer_names.begin(), ba.layer_names.end());
  const auto lacks_layers = [](const named_arcs& list) { return list.layer_names.empty() && !list.arcs.empty(); };
  const bool layered = !names.empty() || a.graph.properties().layered;
  if (layered && (lacks_layers(ab) || lacks_layers(ba))) names.emplace_back(detail::unnamed_layer);
  std::ranges::sort(names, name_less);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return {detail::numbered_arcs(ab, a, b, names), detail::numbered_arcs(ba, b, a, names), names};
}

}  // namespace swanmatch::io
