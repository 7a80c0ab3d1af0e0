#pragma once
/// \file
/// A graph with the names that its file gave to the vertices.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/io/read_options.hpp>
#include <tuple>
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
  std::optional<bool> directed{};    ///< Empty if the file does not say.
  bool weighted = false;             ///< Whether the edges have weights, kept or not.
  std::size_t loops = 0;             ///< Listed edges from a vertex to itself.
  std::size_t merged = 0;            ///< Listed edges that repeat or reverse another.
  std::vector<std::string> notes{};  ///< What was skipped or assumed, in sentences.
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
};

}  // namespace swanmatch::io
