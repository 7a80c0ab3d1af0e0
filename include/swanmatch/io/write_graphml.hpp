#pragma once
/// \file
/// The conserved subgraph as GraphML, for Cytoscape and Gephi.

#include <ostream>
#include <span>
#include <swanmatch/graph/metrics.hpp>
#include <swanmatch/io/write_table.hpp>

namespace swanmatch::io {

/// Text that stays text in XML or HTML. A control character that XML forbids becomes U+FFFD.
inline std::string escaped_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"'\t\n\r").find(c) != std::string_view::npos) {
      escaped += "&#" + std::to_string(static_cast<int>(c)) + ";";
    } else if (detail::is_control(c)) {
      escaped += "\uFFFD";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

/// Writes a node for each pair and an edge for each common edge. A node's id and label are its name in `a`, and
/// its attributes are `a`, `b` and, unless `confidence` is empty, that vertex's confidence.
inline void write_conserved_graphml(std::ostream& out, const named_graph& a, const named_graph& b, const matching& map,
                                    std::span<const double> confidence = {}) {
  const compact_graph common = intersection_graph(a.graph, b.graph, map);
  swanmatch::detail::require(confidence.empty() || confidence.size() == map.first_size(), confidence.size(),
                             " confidences do not fit ", map.first_size(), " vertices");
  const auto key = [&](std::string_view name, std::string_view type) {
    out << "  <key id=\"" << name << R"(" for="node" attr.name=")" << name << "\" attr.type=\"" << type << "\"/>\n";
  };
  const auto data = [&](std::string_view name, std::string_view text) {
    out << "<data key=\"" << name << "\">" << escaped_markup(text) << "</data>";
  };
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  for (const char* name : {"label", "a", "b"}) key(name, "string");
  if (!confidence.empty()) key("confidence", "double");
  out << "  <graph id=\"conserved\" edgedefault=\"undirected\">\n";
  for (const auto [u, v] : map.pairs()) {
    out << "    <node id=\"" << escaped_markup(a.name(u)) << "\">";
    data("label", a.name(u));
    data("a", a.name(u));
    data("b", b.name(v));
    if (!confidence.empty()) data("confidence", detail::number_text(static_cast<float>(confidence[u])));
    out << "</node>\n";
  }
  for (const auto [u, v] : common.edges()) {
    out << "    <edge source=\"" << escaped_markup(a.name(u)) << "\" target=\"" << escaped_markup(a.name(v))
        << "\"/>\n";
  }
  out << "  </graph>\n</graphml>\n";
}

}  // namespace swanmatch::io
