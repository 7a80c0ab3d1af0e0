#pragma once
/// \file
/// Graphs from text and back, for the tests and the fuzzer.

#include <sstream>
#include <string>
#include <swanmatch/io/read_graph.hpp>
#include <swanmatch/io/write_graphml.hpp>
#include <swanmatch/io/write_table.hpp>

#include "../support/arc_text.hpp"

namespace reading {

inline swanmatch::io::named_graph from_text(const std::string& text, const swanmatch::io::read_options& options = {}) {
  std::istringstream in(text);
  return swanmatch::io::read_graph(in, "file", options);
}

/// Such as "a-b b>c=2 d": the arc_text, and then the vertices without edges.
inline std::string described(const swanmatch::io::named_graph& g) {
  std::string text = support::arc_text(g.graph, g.names);
  for (swanmatch::vertex v = 0; v < g.names.size(); ++v) {
    if (g.graph.degree(v) == 0) text += (text.empty() ? "" : " ") + g.name(v);
  }
  return text;
}

/// The graph, or the message with which the text is refused.
inline std::string result_of(const std::string& text, const swanmatch::io::read_options& options = {}) {
  try {
    return described(from_text(text, options));
  } catch (const swanmatch::io::read_error& error) {
    return error.what();
  }
}

/// Whether `text` is read as the graph that it was written from.
inline bool reads_back(const std::string& text, const swanmatch::io::named_graph& g) {
  const auto again = from_text(text, {.keep = g.graph.properties()});
  return again.names == g.names && again.graph == g.graph && described(again) == described(g);
}

inline bool survives_writing(const swanmatch::io::named_graph& g, swanmatch::io::table_format format) {
  std::ostringstream out;
  swanmatch::io::write_edge_list(out, g, format);
  return reads_back(out.str(), g);
}

inline bool survives_graphml(const swanmatch::io::named_graph& g) {
  std::ostringstream out;
  swanmatch::io::write_graphml(out, g);
  return reads_back(out.str(), g);
}

}  // namespace reading
