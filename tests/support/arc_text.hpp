#pragma once
/// \file
/// All that a graph carries, as text to compare.

#include <sstream>
#include <string>
#include <swanmatch/graph/compact_graph.hpp>
#include <vector>

namespace support {

/// Such as "0-1 1-2" or "a>b=2:chem": the edges or arcs with their weights and layers, but no loops.
inline std::string arc_text(const swanmatch::compact_graph& g, const std::vector<std::string>& names = {}) {
  const auto name = [&](swanmatch::vertex v) { return names.empty() ? std::to_string(v) : names[v]; };
  const auto [directed, weighted, layered] = g.properties();
  std::ostringstream out;
  for (const auto [from, to, weight, layer] : g.arcs()) {
    if (from == to) continue;
    out << ' ' << name(from) << (directed ? '>' : '-') << name(to);
    if (weighted) out << '=' << weight;
    if (layered) out << ':' << g.layer_names()[layer];
  }
  return out.str().erase(0, 1);
}

}  // namespace support
