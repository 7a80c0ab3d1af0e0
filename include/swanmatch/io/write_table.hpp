#pragma once
/// \file
/// Edge lists and pairs as TSV or CSV, which the readers read back unchanged.

#include <array>
#include <charconv>
#include <filesystem>
#include <ostream>
#include <span>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/io/detail/graph_listing.hpp>
#include <swanmatch/io/detail/rows.hpp>
#include <swanmatch/io/file_name.hpp>
#include <swanmatch/io/named_graph.hpp>

namespace swanmatch::io {

/// The formats of tables.
enum class table_format : std::uint8_t {
  tsv,  ///< For programs: names stand as they are wherever that is possible.
  csv,  ///< For spreadsheets: an apostrophe guards a name that would run as a formula.
};

/// CSV for a file named .csv, and otherwise TSV.
inline table_format table_format_of(const std::filesystem::path& path) {
  return content_suffix(path) == ".csv" ? table_format::csv : table_format::tsv;
}

/// The shortest text that reads back as the same number.
inline std::string number_text(float value) {
  if (std::isnan(value)) return "NaN";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

namespace detail {

/// Appends a cell, in quotes if it needs them or holds one of the characters `also_quoted`.
inline void append_cell(std::string& line, std::string_view cell, table_format format, std::string_view also_quoted) {
  const bool csv = format == table_format::csv;
  const bool guarded = csv && is_formula(cell);
  // Spreadsheets in many countries cut CSV at semicolons.
  const auto special = [&](char c) {
    return c == '\t' || c == '\n' || c == '\r' || (csv && (c == ',' || c == ';' || c == '"')) ||
           also_quoted.find(c) != npos;
  };
  if (!guarded && !cell.starts_with('"') && trim(cell) == cell && std::ranges::none_of(cell, special)) {
    line += cell;
    return;
  }
  line += guarded ? "\"'" : "\"";
  for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

inline void write_cells(std::ostream& out, table_format format, std::span<const std::string_view> cells,
                        std::string_view also_quoted) {
  std::string line;
  for (const std::string_view cell : cells) {
    append_cell(line, cell, format, also_quoted);
    line += format == table_format::csv ? ',' : '\t';
  }
  if (!line.empty()) line.pop_back();
  out << (line += '\n');
}

/// Calls `visit(u, v, weight, layer)` for each loop, and for each arc or, without directions, each edge. The texts of
/// the weight and the layer are empty if the graph has none.
template <std::invocable<vertex, vertex, std::string_view, std::string_view> Visit>
void for_each_listed_edge(const compact_graph& g, Visit visit) {
  const auto list = [&](vertex u, vertex v, std::uint32_t layer, float weight) {
    std::string_view name = g.properties().layered ? unnamed_layer : "";
    if (layer < g.layer_names().size() && !g.layer_names()[layer].empty()) name = g.layer_names()[layer];
    visit(u, v, g.properties().weighted ? number_text(weight) : "", name);
  };
  for (vertex u = 0; u < g.num_vertices(); ++u) {
    if (g.has_loop(u)) list(u, u, 0, 1);
    for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
      const vertex v = g.slot_target(slot);
      if (!g.properties().directed && v < u) continue;
      g.for_each_arc(slot, [&](std::uint32_t layer, float weight) { list(u, v, layer, weight); });
    }
  }
}

}  // namespace detail

/// Writes one row.
inline void write_row(std::ostream& out, table_format format, std::initializer_list<std::string_view> cells) {
  detail::write_cells(out, format, cells, "");
}

/// Writes two names a line.
inline void write_pairs(std::ostream& out, const named_graph& a, const named_graph& b, const matching& map,
                        table_format format) {
  for (const auto [u, v] : map.pairs()) write_row(out, format, {a.name(u), b.name(v)});
}

/// Writes the header `a b confidence`, and a row for each pair, whose score is its confidence.
inline void write_scored_pairs(std::ostream& out, const named_graph& a, const named_graph& b,
                               std::span<const scored_pair> pairs, table_format format) {
  write_row(out, format, {"a", "b", "confidence"});
  for (const auto [u, v, score] : pairs) {
    write_row(out, format, {a.name(u), b.name(v), number_text(static_cast<float>(score))});
  }
}

/// Writes an edge a line, with the directions, weights and layers that the graph has. A vertex without edges gets a
/// line `# vertex: NAME`, which other programs skip as a comment.
inline void write_edge_list(std::ostream& out, const named_graph& g, table_format format) {
  const arc_properties has = g.graph.properties();
  const std::size_t width = 2 + (has.weighted ? 1 : 0) + (has.layered ? 1 : 0);
  const auto write = [&](std::array<std::string_view, 4> cells, std::string_view also_quoted) {
    if (!has.weighted) cells[2] = cells[3];
    detail::write_cells(out, format, std::span(cells).first(width), also_quoted);
  };
  if (has.directed) out << "# Directed\n";
  // A header settles that the next row is an edge, whatever its names are.
  if (!std::ranges::all_of(g.names, is_numeral) || width > 2) {
    out << (format == table_format::tsv ? "# " : "");
    write({"source", "target", "weight", "layer"}, "");
  }
  detail::for_each_listed_edge(g.graph, [&](vertex u, vertex v, std::string_view weight, std::string_view layer) {
    // Quotes tell an edge from a comment, and from the header.
    write({g.name(u), g.name(v), weight, layer}, g.name(u) == "source" ? "source" : "#%");
  });
  for (vertex v = 0; v < g.names.size(); ++v) {
    if (g.graph.degree(v) == 0 && !g.graph.has_loop(v)) write_row(out, format, {detail::vertex_directive, g.name(v)});
  }
}

}  // namespace swanmatch::io
