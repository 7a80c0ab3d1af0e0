#pragma once
/// \file
/// LEDA's native format.

#include <swanmatch/io/detail/graph_builder.hpp>

namespace swanmatch::io::detail {

/// The information of a node is its label, and that of an edge its weight if it is a number.
inline void read_leda(const source_text& source, graph_builder& builder) {
  line_reader lines(source, "#");
  const auto next = [&](std::string_view what) {
    const std::string_view text = lines.next();
    if (text.empty()) lines.fail("the file ends where ", what, " should come");
    return text;
  };
  const auto information = [&](std::string_view text) {
    if (!text.starts_with("|{") || !text.ends_with("}|") || text.size() < 4) {
      lines.fail("expected |{...}|, but found ", excerpt(text));
    }
    return text.substr(2, text.size() - 4);
  };
  if (next("LEDA.GRAPH") != "LEDA.GRAPH") lines.fail("expected LEDA.GRAPH");
  next("the type of the nodes");
  next("the type of the edges");
  std::string_view rest = next("the number of nodes");
  direction way = direction::unstated;  // Old files lack this line.
  if (rest == "-1" || rest == "-2") {
    way = direction_if(rest == "-1");
    builder.facts.directed = rest == "-1";
    rest = next("the number of nodes");
  }
  const auto size = lines.take<std::size_t>(rest, "the number of nodes");
  builder.declare_numbered(size, lines.line());
  for (vertex v = 0; v < size; ++v) {
    const std::string_view label = information(next("a node"));
    builder.set_label(v, label, lines.line());
  }
  rest = next("the number of edges");
  const auto count = lines.take<std::size_t>(rest, "the number of edges");

  // Many writers fill the information with zeros, which are no weights.
  std::vector<std::tuple<edge, std::optional<double>, std::size_t>> edges;
  for (std::size_t k = 0; k < count; ++k) {
    rest = next("an edge");
    const edge ends{lines.take_vertex(rest, size), lines.take_vertex(rest, size)};
    if (!trim(rest).empty()) lines.take<std::size_t>(rest, "the number of the reverse edge, or 0");
    const std::string_view weight = trim(rest).empty() ? "" : trim(information(trim(rest)));
    edges.emplace_back(ends, builder.weight_of(weight, lines.line()), lines.line());
  }
  if (!lines.next().empty()) lines.fail("there are more edges than the ", count, " that the file declares");
  const bool weighted = std::ranges::any_of(edges, [](const auto& e) { return std::get<1>(e).value_or(0) != 0; });
  for (const auto& [ends, weight, line] : edges) {
    builder.add_edge(ends.u, ends.v, way, weighted ? weight : std::nullopt, line);
  }
}

}  // namespace swanmatch::io::detail
