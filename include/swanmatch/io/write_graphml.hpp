#pragma once
/// \file
/// A graph, or the subgraph that a matching conserves, as GraphML, for Cytoscape and Gephi.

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

namespace detail {

/// The elements of one document, in the order in which they are to be called.
class graphml_writer {
 public:
  explicit graphml_writer(std::ostream& out) : out_(out) {
    out_ << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  }

  void key(std::string_view domain, std::string_view name, std::string_view type) {
    out_ << "  <key id=\"" << name << "\" for=\"" << domain << "\" attr.name=\"" << name << "\" attr.type=\"" << type
         << "\"/>\n";
  }

  void open_graph(std::string_view id, bool directed) {
    out_ << "  <graph id=\"" << id << "\" edgedefault=\"" << (directed ? "directed" : "undirected") << "\">\n";
  }

  /// Keys and values. An empty value is left out.
  using attributes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  void node(std::string_view id, attributes data = {}) {
    out_ << "    <node id=\"" << escaped_markup(id) << "\">";
    write(data);
    out_ << "</node>\n";
  }

  void edge(std::string_view source, std::string_view target, attributes data = {}) {
    out_ << "    <edge source=\"" << escaped_markup(source) << "\" target=\"" << escaped_markup(target) << "\">";
    write(data);
    out_ << "</edge>\n";
  }

  void close() { out_ << "  </graph>\n</graphml>\n"; }

 private:
  void write(attributes data) {
    for (const auto& [name, value] : data) {
      if (!value.empty()) out_ << "<data key=\"" << name << "\">" << escaped_markup(value) << "</data>";
    }
  }

  std::ostream& out_;
};

}  // namespace detail

/// Writes a graph with the directions, weights and layers that it has. The names are the ids.
inline void write_graphml(std::ostream& out, const named_graph& g) {
  detail::graphml_writer document(out);
  if (g.graph.properties().weighted) document.key("edge", "weight", "double");
  if (g.graph.properties().layered) document.key("edge", "layer", "string");
  document.open_graph("graph", g.graph.properties().directed);
  for (const std::string& name : g.names) document.node(name);
  detail::for_each_listed_edge(g.graph, [&](vertex u, vertex v, std::string_view weight, std::string_view layer) {
    document.edge(g.name(u), g.name(v), {{"weight", weight}, {"layer", layer}});
  });
  document.close();
}

/// Writes a node for each pair and an edge for each common edge. A node's id and label are its name in `a`, and
/// its attributes are `a`, `b` and, unless `confidence` is empty, that vertex's confidence.
inline void write_conserved_graphml(std::ostream& out, const named_graph& a, const named_graph& b, const matching& map,
                                    std::span<const double> confidence = {}) {
  const compact_graph common = intersection_graph(a.graph, b.graph, map);
  swanmatch::detail::require(confidence.empty() || confidence.size() == map.first_size(), confidence.size(),
                             " confidences do not fit ", map.first_size(), " vertices");
  detail::graphml_writer document(out);
  for (const char* name : {"label", "a", "b"}) document.key("node", name, "string");
  if (!confidence.empty()) document.key("node", "confidence", "double");
  document.open_graph("conserved", false);
  for (const auto [u, v] : map.pairs()) {
    const std::string chance = confidence.empty() ? "" : number_text(static_cast<float>(confidence[u]));
    document.node(a.name(u), {{"label", a.name(u)}, {"a", a.name(u)}, {"b", b.name(v)}, {"confidence", chance}});
  }
  for (const auto [u, v] : common.edges()) document.edge(a.name(u), a.name(v));
  document.close();
}

}  // namespace swanmatch::io
