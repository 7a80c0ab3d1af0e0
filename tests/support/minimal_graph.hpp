#pragma once

#include <cstddef>
#include <string>
#include <swanmatch/graph/concepts.hpp>
#include <vector>

namespace support {

/// The least that the graph concept asks for, with descriptors that are not numbers.
struct minimal_graph {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> friends;

  explicit minimal_graph(const swanmatch::compact_graph& g) : friends(g.num_vertices()) {
    for (std::size_t v = 0; v < g.num_vertices(); ++v) names.push_back(std::to_string(v));
    for (const auto [u, v] : g.edges()) friends[v].push_back(names[u]);
  }
};

}  // namespace support

template <>
struct swanmatch::graph_traits<support::minimal_graph> {
  static const auto& vertices(const support::minimal_graph& g) { return g.names; }
  static const auto& neighbors(const support::minimal_graph& g, const std::string& v) {
    return g.friends[std::stoul(v)];
  }
};
