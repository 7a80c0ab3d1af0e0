#pragma once
/// \file
/// Reads a graph from a file of any format.

#include <filesystem>
#include <istream>
#include <string>
#include <swanmatch/io/detail/announced_format.hpp>
#include <swanmatch/io/detail/load_text.hpp>
#include <swanmatch/io/formats/adjacency_matrix.hpp>
#include <swanmatch/io/formats/edge_list.hpp>
#include <swanmatch/io/formats/gml.hpp>
#include <swanmatch/io/formats/graphml.hpp>
#include <swanmatch/io/formats/leda.hpp>
#include <swanmatch/io/formats/matrix_market.hpp>
#include <swanmatch/io/formats/pajek.hpp>
#include <swanmatch/io/formats/sif.hpp>
#include <swanmatch/io/named_graph.hpp>

namespace swanmatch::io {
namespace detail {

/// Reads an edge list or an adjacency matrix, or SIF that its name did not announce, and says which.
inline graph_format read_table(const source_text& source, std::optional<graph_format> format, graph_builder& builder) {
  table rows(source, builder.options());
  if (format ? format == graph_format::adjacency_matrix : !separator_of_own_header(source.text)) {
    const matrix_layout layout(rows);
    if (format || (edge_list_banner(source).way == direction::unstated && layout.is_convincing(rows))) {
      adjacency_matrix_reader(rows, layout, builder).read();
      return graph_format::adjacency_matrix;
    }
    require_no_matrix(rows);
    if (looks_like_sif(rows.sample())) {
      read_sif(source, builder);
      return graph_format::sif;
    }
  }
  rows.find_layout();
  edge_list_reader(rows, builder).read();
  return graph_format::edge_list;
}

inline graph_listing list_graph(source_text source, const read_options& options) {
  graph_builder builder(source, options);
  const auto given = options.format ? options.format : announced_format(source);
  graph_format format = given.value_or(graph_format::edge_list);
  switch (format) {
    case graph_format::edge_list:
    case graph_format::adjacency_matrix: format = read_table(source, given, builder); break;
    case graph_format::matrix_market: matrix_market_reader(source, builder).read(); break;
    case graph_format::graphml: graphml_reader(source, builder).read(); break;
    case graph_format::gml: gml_reader(source, builder).read(); break;
    case graph_format::pajek: pajek_reader(source, builder).read(); break;
    case graph_format::leda: read_leda(source, builder); break;
    case graph_format::sif: read_sif(source, builder); break;
  }
  std::string().swap(source.text);
  builder.facts.format = format;
  return std::move(builder).finish();
}

}  // namespace detail

/// Reads a graph from a file, or from standard input for "-". It may be compressed with gzip, bzip2 or xz.
/// The graph has the directions that the file declares, its weights if they differ, and its layers if there are
/// several.
///
/// Complexity: linear in the text, besides sorting the names and each vertex's neighbours.
/// \throws read_error if the file is missing, malformed, ambiguous or past a limit.
inline named_graph read_graph(const std::filesystem::path& path, const read_options& options = {}) {
  return detail::list_graph(detail::load_text(path, options), options).finish(options);
}

/// The same from a stream. `name` stands for it in messages.
inline named_graph read_graph(std::istream& in, std::string name, const read_options& options = {}) {
  return detail::list_graph(detail::load_text(in, std::move(name), options), options).finish(options);
}

}  // namespace swanmatch::io
