#pragma once
/// \file
/// What a reader can be told, and what it refuses.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <swanmatch/graph/compact_graph.hpp>
#include <swanmatch/run_control.hpp>

namespace swanmatch::io {

/// The formats of graph files.
enum class graph_format : std::uint8_t { edge_list, adjacency_matrix, matrix_market, graphml, gml, pajek, leda, sif };

/// Their names on the command line, in the same order.
inline constexpr std::array<std::string_view, 8> graph_format_names{
    "edge-list", "adjacency-matrix", "matrix-market", "graphml", "gml", "pajek", "leda", "sif"};

/// The format's name on the command line.
constexpr std::string_view to_string(graph_format format) {
  return graph_format_names.at(static_cast<std::size_t>(format));
}

/// Input past one of these is refused.
struct read_limits {
  std::size_t bytes = std::size_t{4} << 30U;  ///< Of text, after decompression.
  std::size_t expansion = 100;  ///< Bytes of text to a compressed byte, once there are `free_expansion_bytes`.
  std::size_t free_expansion_bytes = std::size_t{250} << 20U;  ///< What any archive may expand to.
  std::size_t line_bytes = std::size_t{16} << 20U;             ///< In a line, except in GraphML.
  std::size_t name_bytes = 65536;                              ///< In the name of a vertex.
  std::size_t unlisted_vertices = 2'000'000;  ///< That a header may declare beyond one for each byte of text.
  std::size_t nesting = 100;                  ///< Levels of GML lists or XML elements.
};

/// The options of the readers. None is needed for a file that is unambiguous.
struct read_options {
  std::optional<graph_format> format{};  ///< By default told from the content.
  /// All that a file declares is kept. These it must have: arcs then run from the first name to the second even where
  /// the file does not say so, and a weight that cannot be read is an error.
  arc_properties keep{};
  arc_properties ignore{};             ///< Left out, unless `keep` has them.
  std::optional<bool> header{};        ///< Whether the first row of a table names its columns.
  std::optional<char> separator{};     ///< Of a table's cells. A space stands for any run of blanks.
  std::optional<char> decimal_mark{};  ///< A point or a comma.
  std::string encoding{};       ///< The iconv name of the encoding of text without a byte order mark, if not UTF-8.
  bool names_from_ids = false;  ///< Name vertices by their ids even where the file gives them labels.
  read_limits limits{};
  std::function<void(const progress&)> on_progress{};  ///< Called now and then while a long edge list is read.
};

/// A file that cannot be read. The message names the file, the line and the cause.
struct read_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace swanmatch::io
