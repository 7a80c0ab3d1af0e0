#pragma once
/// \file
/// What a reader can be told, and what it refuses.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <swanmatch/graph/compact_graph.hpp>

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
  std::size_t bytes = std::size_t{16} << 30U;       ///< Of text, after decompression.
  std::size_t expansion = 200;                      ///< Text bytes to a compressed byte, past the first 64 MiB.
  std::size_t line_bytes = std::size_t{16} << 20U;  ///< In a line of a line-based format.
  std::size_t name_bytes = 65536;                   ///< In the name of a vertex.
  std::size_t unlisted_vertices = 10'000'000;       ///< That a header may declare beyond one for each byte of text.
  std::size_t nesting = 100;                        ///< Levels of GML lists or XML elements.
};

/// The options of the readers. None is needed for a file that is unambiguous.
struct read_options {
  std::optional<graph_format> format{};  ///< By default told from the content, and SIF from the file's name.
  arc_properties keep{};                 ///< The file must have those that are asked for.
  std::optional<bool> header{};          ///< Whether the first row of a table names its columns.
  std::optional<char> separator{};       ///< Of a table's cells. A space stands for any run of blanks.
  std::optional<char> decimal_mark{};    ///< A point or a comma.
  std::string encoding{};                ///< An iconv name, for text that is not UTF-8 and has no byte order mark.
  read_limits limits{};
};

/// A file that cannot be read. The message names the file, the line and the cause.
struct read_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace swanmatch::io
