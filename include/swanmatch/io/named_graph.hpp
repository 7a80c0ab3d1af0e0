#pragma once
/// \file
/// A graph with the names that its file gave to the vertices.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/io/read_options.hpp>
#include <utility>
#include <vector>

/// Files. Link `swanmatch::io` to use these.
namespace swanmatch::io {

/// Whether a name has digits only.
constexpr bool is_numeral(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) { return c >= '0' && c <= '9'; });
}

/// The order of vertices: numerals first, shortest first, and then the other names by their bytes.
constexpr bool name_less(std::string_view x, std::string_view y) {
  const auto key = [](std::string_view name) { return std::pair(is_numeral(name) ? name.size() : SIZE_MAX, name); };
  return key(x) < key(y);
}

/// What a file said about itself, and what became of its rows.
struct file_facts {
  graph_format format = graph_format::edge_list;
  std::optional<bool> directed{};     ///< Empty if the file does not say.
  bool weighted = false;              ///< Whether the edges have weights, kept or not.
  std::vector<std::string> layers{};  ///< Their names, kept or not.
  std::size_t loops = 0;              ///< Listed edges from a vertex to itself.
  std::size_t merged = 0;             ///< Listed edges that repeat or reverse another.
  std::vector<std::string> notes{};   ///< What was skipped or assumed, in sentences.
};

/// A graph whose vertices are numbered in the order of their names, so that neither the order of a file's
/// lines nor its format leaves a trace.
struct named_graph {
  compact_graph graph{};
  std::vector<std::string> names{};  ///< Distinct, and sorted by name_less.
  file_facts facts{};

  /// Names the vertices 0, 1, 2, ...
  static named_graph numbered(compact_graph g) {
    std::vector<std::string> numerals(g.num_vertices());
    for (std::size_t v = 0; v < numerals.size(); ++v) numerals[v] = std::to_string(v);
    return {.graph = std::move(g), .names = std::move(numerals)};
  }

  [[nodiscard]] const std::string& name(vertex v) const { return names.at(v); }

  /// Complexity: O(log n).
  [[nodiscard]] std::optional<vertex> find(std::string_view wanted) const {
    const auto found = std::ranges::lower_bound(names, wanted, name_less);
    if (found == names.end() || *found != wanted) return std::nullopt;
    return static_cast<vertex>(found - names.begin());
  }

  /// Adds, without edges, those of the `wanted` vertices that the graph lacks, and gives their names. That renumbers
  /// the others. Complexity: O((n + k) log n + m log d) for k names.
  std::vector<std::string> add_vertices(std::span<const std::string> wanted) {
    std::vector<std::string> added;
    std::ranges::copy_if(wanted, std::back_inserter(added), [&](const std::string& text) { return !find(text); });
    if (added.empty()) return added;
    std::ranges::sort(added, name_less);
    added.erase(std::ranges::unique(added).begin(), added.end());
    std::vector<std::string> all;
    std::ranges::merge(names, added, std::back_inserter(all), name_less);
    const std::vector<std::string> before = std::exchange(names, std::move(all));
    std::vector<vertex> image;
    for (vertex v = 0; image.size() < before.size(); ++v) {
      if (names[v] == before[image.size()]) image.push_back(v);
    }
    std::vector<arc> arcs = graph.arcs();
    for (arc& e : arcs) e = {image[e.from], image[e.to], e.weight, e.layer};
    graph = compact_graph(names.size(), arcs, graph.properties(), graph.layer_names());
    return added;
  }
};

}  // namespace swanmatch::io
