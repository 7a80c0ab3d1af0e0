#pragma once
/// \file
/// Edge lists and matchings as TSV or CSV.

#include <ostream>
#include <swanmatch/graph/matching.hpp>
#include <swanmatch/io/named_graph.hpp>

namespace swanmatch::io {

/// The formats of tables.
enum class table_format : std::uint8_t { tsv, csv };

/// The format that a file's name asks for.
inline table_format table_format_of(std::string_view path) {
  return path.ends_with(".csv") ? table_format::csv : table_format::tsv;
}

/// Writes one row.
inline void write_row(std::ostream& out, table_format format, std::initializer_list<std::string_view> cells) {
  for (const std::string_view& cell : cells) {
    if (&cell != cells.begin()) out << (format == table_format::csv ? ',' : '\t');
    out << cell;
  }
  out << '\n';
}

/// Writes two names a line.
inline void write_pairs(std::ostream& out, const named_graph& a, const named_graph& b, const matching& map,
                        table_format format) {
  for (const auto [u, v] : map.pairs()) write_row(out, format, {a.name(u), b.name(v)});
}

/// Writes an edge a line.
inline void write_edge_list(std::ostream& out, const named_graph& g, table_format format) {
  for (const auto [u, v] : g.graph.edges()) write_row(out, format, {g.name(u), g.name(v)});
  for (vertex v = 0; v < g.names.size(); ++v) {
    if (g.graph.degree(v) == 0) write_row(out, format, {"# vertex:", g.name(v)});
  }
}

}  // namespace swanmatch::io
